package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Bounds a large table by the least and greatest key that a filtered table, such as a calendar, can give its join. That skips
 * partitions, and drops rows before the joins that the plan does first.
 *
 * <pre>
 * FROM sales s JOIN days d ON d.id = s.day_id WHERE d.year = $1
 * FROM sales s JOIN days d ON d.id = s.day_id WHERE d.year = $1
 *   AND s.day_id BETWEEN (SELECT min(d.id) FROM days d WHERE d.year = $1) AND (SELECT max(d.id) FROM days d WHERE d.year = $1)
 * </pre>
 */
final class BoundByJoin implements SelectRule {
    private static final double IN_ORDER = 0.9;

    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        return select.conditions().stream()
                .flatMap(Infix::equalities)
                .flatMap(join -> join.left() instanceof Ref column
                                && join.right() instanceof Ref key
                                && !isBounded(select, column)
                        ? innerJoinedTable(select, key)
                                .flatMap(lookup -> innerJoinedTable(select, column)
                                        .filter(large -> isWorthBounding(large, lookup, context))
                                        .flatMap(large -> bound(select, column, lookup, key)))
                        : Stream.empty())
                .map(bound -> new RuleApplication(
                        select.and(List.of(bound)),
                        "the range of the joined keys drops rows and partitions before any join"));
    }

    private static Stream<FromItem> innerJoinedTable(Select select, Ref column) {
        return select
                .entry(column.relation())
                .filter(entry -> entry.isInner() && entry.table().isPresent())
                .stream();
    }

    private static boolean isBounded(Select select, Ref column) {
        return select.where().stream()
                .anyMatch(test ->
                        test instanceof Between between && between.subject().equals(column));
    }

    /** Whether there are partitions to skip, or the plan joins rows only to drop most at the filtered table. */
    private static boolean isWorthBounding(FromItem largeEntry, FromItem lookupEntry, RuleContext context) {
        Table large = largeEntry.table().orElseThrow();
        Table lookup = lookupEntry.table().orElseThrow();
        return !large.equals(lookup)
                && large.rows() >= lookup.rows()
                && (large.kind() == Table.Kind.PARTITIONED_TABLE
                        || context.hasPlanNode(
                                "Index",
                                node -> lookup.name().equals(node.table())
                                        && node.rows() != null
                                        && node.rows() < 0.5));
    }

    private static Stream<Expr> bound(Select select, Ref column, FromItem lookup, Ref key) {
        Table table = lookup.table().orElseThrow();
        List<Expr> filters = select.filters(lookup.relation()).stream()
                .filter(filter -> filter.all(Query.class).isEmpty() && !RuntimeErrors.canFail(filter))
                .toList();
        if (!(Types.isInteger(Types.of(key)) || Types.isDateOrTimestamp(Types.of(key)))
                || !lookup.relation().keys().contains(List.of(key.name()))
                || !isInOrder(table, key)
                || filters.stream()
                        .flatMap(filter -> filter.inputs().stream())
                        .noneMatch(each -> isInOrder(table, each))) {
            return Stream.empty();
        }
        Function<String, Expr> extreme =
                name -> Subquery.of(Select.of(List.of(Item.of(Call.of(name, key))), List.of(lookup.alone()), filters));
        return Stream.of(new Between(column, Operator.BETWEEN, extreme.apply("min"), extreme.apply("max")));
    }

    /** Whether the column follows the rows' physical order. If a key and a filter do, matching keys lie close. */
    private static boolean isInOrder(Table table, Ref column) {
        return table.column(column.name())
                .map(Column::statistics)
                .map(statistics -> Math.abs(statistics.correlation()) >= IN_ORDER)
                .orElse(true);
    }
}
