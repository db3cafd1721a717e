package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.evidence.Condition.Kind;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.BiFunction;

/** Turns a query's conjuncts into the conditions on one of its tables. */
record Conditions(FromItem entry, Table table, BiFunction<Table, String, OptionalDouble> counter) {
    private static final double UNKNOWN_EQUALITY = 0.01;
    private static final double UNKNOWN = 0.3;

    /** With all the bounds on one operand as one. */
    List<Condition> of(List<Expr> conjuncts) {
        Map<Object, List<Expr>> groups = new LinkedHashMap<>();
        for (Expr conjunct : conjuncts) {
            Object key = test(conjunct)
                    .filter(test -> test.kind() == Kind.RANGE)
                    .<Object>map(test -> List.of(test.operand(), conjunct.readsOnly(entry.relation())))
                    .orElse(conjunct);
            groups.computeIfAbsent(key, first -> new ArrayList<>()).add(conjunct);
        }
        return groups.values().stream().map(this::condition).toList();
    }

    String sql(Expr expr) {
        return SqlPrinter.print(expr, entry.relation(), Dialect.SQLITE);
    }

    private Optional<Restriction> test(Expr conjunct) {
        return Restriction.of(conjunct, entry.relation()).stream().findFirst();
    }

    private Condition condition(List<Expr> group) {
        Expr whole = Expr.and(group);
        boolean correlated = !whole.readsOnly(entry.relation());
        Set<String> columns = whole.inputs().stream()
                .filter(ref -> ref.relation().equals(entry.relation()))
                .map(Ref::name)
                .collect(toImmutableSet());
        Optional<Restriction> test = test(group.get(0));
        Expr flag = whole instanceof Expr.Prefix not && not.operator().equals(Operator.NOT) ? not.operand() : whole;
        List<List<Condition>> arms = whole.disjuncts().size() == 1
                ? List.of()
                : whole.disjuncts().stream()
                        .map(arm -> of(arm.conjuncts().stream()
                                .filter(each -> each.reads().contains(entry.relation()))
                                .toList()))
                        .toList();
        Kind kind = test.map(Restriction::kind)
                .orElse(
                        !arms.isEmpty()
                                ? Kind.EITHER
                                : Expr.Infix.comparisons(whole)
                                                .anyMatch(each -> !correlated
                                                        && each.left() instanceof Ref
                                                        && each.right() instanceof Ref)
                                        ? Kind.TWO_COLUMNS
                                        : Kind.OTHER);
        Optional<Expr> operand =
                test.map(Restriction::operand).or(() -> Optional.of(flag).filter(Ref.class::isInstance));
        List<String> constants = flag instanceof Ref
                ? List.of("true")
                : test.map(Restriction::constants).orElse(List.of());
        String sql = arms.isEmpty() ? sql(whole) : "(" + sql(whole) + ")";
        double share = (correlated ? OptionalDouble.empty() : counter.apply(table, sql))
                .orElseGet(() -> guess(kind, operand, arms));
        return new Condition(
                kind,
                operand.map(this::sql).orElse(""),
                sql,
                columns,
                constants,
                correlated,
                Math.max(share, 1 / Math.max(1, table.rows())),
                arms);
    }

    private double guess(Kind kind, Optional<Expr> operand, List<List<Condition>> arms) {
        if (kind == Kind.EITHER) {
            return Math.min(1, arms.stream().mapToDouble(Condition::share).sum());
        }
        return kind != Kind.EQUAL && kind != Kind.ANY_OF
                ? UNKNOWN
                : operand.stream()
                        .flatMap(expr -> expr.inputs().stream())
                        .flatMap(ref -> table.column(ref.name()).map(Column::statistics).stream())
                        .mapToDouble(statistics -> (1 - statistics.nullShare()) / Math.max(1, statistics.distinct()))
                        .min()
                        .orElse(UNKNOWN_EQUALITY);
    }
}
