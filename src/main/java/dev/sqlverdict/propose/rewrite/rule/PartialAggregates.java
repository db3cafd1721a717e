package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Case;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Nullability;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.ast.UniqueKeys;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Splits a query's aggregates into partial aggregates over small groups, and expressions that combine those. */
final class PartialAggregates {
    private final Set<Relation> relations;
    private final boolean optional;
    private final Set<Expr> partials = new LinkedHashSet<>();
    private final Map<Expr, Expr> totals = new HashMap<>();

    private PartialAggregates(Set<Relation> relations, boolean optional) {
        this.relations = relations;
        this.optional = optional;
    }

    /**
     * Returns nothing unless every aggregate can be split with the same value and type.
     *
     * @param relations those that the partial aggregates may read
     * @param optional whether a left join can stand a row of NULLs in for a group
     */
    static Stream<PartialAggregates> of(Select select, Set<Relation> relations, boolean optional) {
        PartialAggregates split = new PartialAggregates(relations, optional);
        return (select.isGrouped() || FanOutToExists.ignoresDuplicates(select))
                        && select.aggregates().stream().allMatch(split::add)
                ? Stream.of(split)
                : Stream.empty();
    }

    /** Makes the outer query read a new entry that groups the inner query's rows by the {@link #keys}. */
    Select assemble(Select outer, Select inner, String name, BiFunction<Select, FromItem, Select> place) {
        List<Ref> keys = keys(outer);
        Projection projection = Projection.of(concat(keys, partials));
        FromItem grouped = FromItem.of(name, inner.rows(projection.items()).withGroupBy(keys));
        Map<Expr, Expr> replacements =
                new HashMap<>(Maps.toMap(keys, key -> projection.onto(grouped).on((Expr) key)));
        // The outermost aggregate of a total may equal a partial one, so each is mapped from the inside.
        totals.forEach((call, total) -> replacements.put(
                call,
                Mapper.deep(node -> node instanceof Call outerCall && Functions.isAggregate(outerCall)
                                ? outerCall.map(projection.onto(grouped))
                                : null)
                        .on(total)));
        return place.apply(Mapper.replacing(replacements).on(outer), grouped);
    }

    /** Whether grouping by the keys can merge some inner rows, and loses nothing that the outer query sees. */
    boolean canGroup(Select outer, Select inner) {
        List<Ref> keys = keys(outer);
        return !keys.isEmpty()
                && keys.stream().map(Types::of).allMatch(Types::hasOneSpelling)
                && !UniqueKeys.given(inner, keys).pins(relations);
    }

    /** The columns that the outer query reads other than through the aggregates. */
    List<Ref> keys(Select outer) {
        Select rest = Mapper.replacing(Maps.toMap(totals.keySet(), call -> Constant.NULL))
                .on(outer);
        return relations.stream()
                .flatMap(relation -> rest.columnsOf(relation).stream())
                .toList();
    }

    private boolean add(Call call) {
        if (call.distinct()
                || !call.order().isEmpty()
                || call.arguments().size() != 1
                || !call.all(Query.class).isEmpty()
                || RuntimeErrors.canFail(call)) {
            return false;
        }
        Optional<? extends Expr> total =
                switch (call.name()) {
                    case "min", "max", "bool_and", "bool_or" -> combined(call, call.name());
                    case "count" ->
                        count(call).map(sum -> new Cast(Call.of("coalesce", sum, Constant.ZERO), "bigint", true));
                    case "sum" ->
                        exactSum(call).map(sum -> Types.of(call).equals("int8") ? new Cast(sum, "bigint", true) : sum);
                    case "avg" ->
                        exactSum(renamed(call, "sum"))
                                .flatMap(sum -> count(renamed(call, "count"))
                                        .map(count -> new Infix(sum, Operator.DIVIDE, count)));
                    default -> Optional.empty();
                };
        total.ifPresent(expr -> totals.put(call, expr));
        return total.isPresent();
    }

    private static Call renamed(Call call, String name) {
        return Call.of(name, call.arguments().get(0)).filtered(call.filter());
    }

    private Optional<Expr> exactSum(Call call) {
        return Types.isExactNumber(Types.of(call)) ? combined(call, "sum") : Optional.empty();
    }

    private Optional<Expr> count(Call call) {
        if (optional && call.equals(Call.of("count", Constant.STAR))) {
            partials.add(call);
            return Optional.of(Call.of("sum", Call.of("coalesce", call, Constant.ONE)));
        }
        return combined(call, "sum");
    }

    /** Splits one aggregate. Conditions on other relations, in FILTER or a CASE, stay with the outer aggregate. */
    private Optional<Expr> combined(Call call, String combiner) {
        List<Expr> own = call.filter().stream()
                .filter(condition -> relations.containsAll(condition.reads()))
                .toList();
        List<Expr> foreign = call.filter().stream()
                .filter(condition -> !own.contains(condition))
                .toList();
        Expr argument = call.arguments().get(0);
        Case choice = argument instanceof Case written && !relations.containsAll(argument.reads()) ? written : null;
        List<Expr> values = choice == null ? List.of(argument) : concat(choice.results(), List.of(choice.otherwise()));
        List<Expr> staying = concat(
                foreign,
                choice == null
                        ? List.of()
                        : List.of(new Case(choice.subject(), choice.tests(), List.of(), Constant.NULL)));
        if (staying.stream().anyMatch(expr -> expr.readsAny(relations))
                || !values.stream().allMatch(this::isPartial)) {
            return Optional.empty();
        }
        Map<Expr, Expr> parts = Maps.toMap(
                values,
                value -> value.equals(Constant.NULL)
                        ? value
                        : Call.of(call.name(), value).filtered(own));
        parts.values().stream().filter(part -> !part.equals(Constant.NULL)).forEach(partials::add);
        List<Expr> results =
                values.stream().map(value -> requireNonNull(parts.get(value))).toList();
        Expr partial = choice == null
                ? results.get(0)
                : new Case(
                        choice.subject(),
                        choice.tests(),
                        results.subList(0, results.size() - 1),
                        results.get(results.size() - 1));
        return Optional.of(Call.of(combiner, partial).filtered(foreign));
    }

    private boolean isPartial(Expr value) {
        return value.equals(Constant.NULL)
                || (relations.containsAll(value.reads())
                        && !Types.of(value).equals(Types.UNTYPED)
                        && (!optional || Nullability.propagatesNull(value)));
    }
}
