package dev.sqlverdict.postgres.normalized;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Position;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * The server takes {@code f($1, x)} and {@code f($2, x)} for two expressions, so that grouping by one does not allow
 * selecting the other. This gives each repetition of a GROUP BY or DISTINCT key the key's own placeholders, and brings
 * a constant back where one of the two has kept it.
 */
final class SharedExpressions {
    /** Removes what repetitions may spell differently: constants, and the qualifiers of columns. */
    private static final Mapper FORM = Mapper.deep(node -> {
        if (node instanceof ColumnName column) {
            return new ColumnName(List.of(), column.name(), column.name());
        }
        boolean typedLiteral = node instanceof Cast cast && !cast.postfix() && cast.operand() instanceof Constant;
        return typedLiteral || node instanceof Constant ? Constant.NULL : null;
    });

    private final BiPredicate<String, String> mayBeEqual;
    private final Map<String, String> replacements = new HashMap<>();

    private SharedExpressions(BiPredicate<String, String> mayBeEqual) {
        this.mayBeEqual = mayBeEqual;
    }

    /** Returns the repaired text. The predicate tells whether a placeholder may equal another one or a constant. */
    static String unified(SqlTree tree, BiPredicate<String, String> mayBeEqual) {
        SharedExpressions shared = new SharedExpressions(mayBeEqual);
        for (Node node : tree.root().all(Node.class)) {
            if (node instanceof Select select) {
                shared.unify(
                        keys(select),
                        List.of(select.items(), select.having(), select.page().order()));
            } else if (node instanceof Expr.Call call && call.distinct()) {
                shared.unify(Lists.transform(call.order(), SortKey::expr), List.of(call.arguments()));
            }
        }
        return Placeholders.fill(tree.sql(), Maps.toMap(shared.replacements.keySet(), shared::resolved));
    }

    private static List<Expr> keys(Select select) {
        List<Expr> keys = Expr.concat(select.groupBy(), select.distinctOn());
        return keys.isEmpty() && select.distinct()
                ? Lists.transform(select.page().order(), SortKey::expr)
                : keys.stream().flatMap(key -> members(key, select)).toList();
    }

    /** The keys within ROLLUP, CUBE and GROUPING SETS, and the expression that a position or an alias stands for. */
    private static Stream<Expr> members(Expr key, Select select) {
        if (Functions.isGroupingSet(key)) {
            return key.children().stream()
                    .flatMap(child -> child instanceof Expr member ? members(member, select) : Stream.empty());
        }
        int index = key instanceof Position position
                ? position.index()
                : key instanceof ColumnName alias ? select.names().indexOf(alias.name()) : -1;
        return Stream.of(
                index >= 0 && index < select.items().size() ? select.exprs().get(index) : key);
    }

    private void unify(List<Expr> allKeys, List<List<? extends Node>> clauses) {
        Map<Node, List<Expr>> keysByForm = allKeys.stream()
                .filter(key -> !(key instanceof Constant) && !values(key).isEmpty())
                .collect(groupingBy(FORM::apply, LinkedHashMap::new, toList()));
        keysByForm.forEach((form, keys) -> {
            for (List<? extends Node> clause : clauses) {
                // Keys of one form, such as two fields of a date, are taken to be repeated in their order.
                List<Expr> candidates = new ArrayList<>(keys);
                for (Expr found : clause.stream()
                        .flatMap(part -> part.all(Expr.class).stream())
                        .toList()) {
                    if (found.getClass() == keys.get(0).getClass()
                            && FORM.apply(found).equals(form)) {
                        candidates.stream()
                                .filter(key -> fits(found, key))
                                .findFirst()
                                .ifPresent(key -> join(found, key));
                        Collections.rotate(candidates, -1);
                    }
                }
            }
        });
    }

    private boolean fits(Expr found, Expr key) {
        return Streams.zip(
                        values(found).stream().map(this::resolved),
                        values(key).stream().map(this::resolved),
                        (one, other) -> one.equals(other)
                                || ((isPlaceholder(one) || isPlaceholder(other)) && mayBeEqual.test(one, other)))
                .allMatch(fit -> fit);
    }

    private void join(Expr found, Expr key) {
        Streams.forEachPair(values(found).stream(), values(key).stream(), (first, second) -> {
            String one = resolved(first);
            String other = resolved(second);
            if (!one.equals(other) && isPlaceholder(other)) {
                replacements.put(other, one);
            } else if (!one.equals(other) && isPlaceholder(one)) {
                replacements.put(one, other);
            }
        });
    }

    private String resolved(String value) {
        String replacement = replacements.get(value);
        return replacement == null ? value : resolved(replacement);
    }

    /** Lists the expression's constants, each as it would be written in the place of a placeholder. */
    private static List<String> values(Expr expr) {
        Set<Expr> units = expr.all(Expr.Call.class).stream()
                .filter(call -> call.is("extract"))
                .flatMap(call -> call.all(Constant.class).stream().limit(1))
                .collect(toImmutableSet());
        return expr.all(Constant.class).stream()
                .map(constant -> {
                    String sql = constant.sql();
                    if (units.contains(constant) && !constant.isPlaceholder()) {
                        // The field of EXTRACT is a constant to the server.
                        return Quoting.literal(Ascii.toLowerCase(constant.value()));
                    }
                    boolean typed = !constant.type().equals(Types.UNTYPED) && sql.contains("'");
                    return typed ? sql.substring(sql.indexOf('\''), sql.lastIndexOf('\'') + 1) : sql;
                })
                .toList();
    }

    private static boolean isPlaceholder(String value) {
        return !Placeholders.of(value).isEmpty();
    }
}
