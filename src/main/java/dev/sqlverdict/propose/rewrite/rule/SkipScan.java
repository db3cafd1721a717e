package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Nullability;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.ast.With;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lists a column's few distinct values by hopping from one to the next in an index.
 *
 * <pre>
 * SELECT DISTINCT status FROM orders
 * WITH RECURSIVE hops AS (
 *   (SELECT status FROM orders ORDER BY status LIMIT 1)
 *   UNION ALL
 *   SELECT next.status FROM hops CROSS JOIN LATERAL (SELECT status FROM orders WHERE status > hops.status ORDER BY status LIMIT 1) next)
 * SELECT DISTINCT status FROM hops
 * </pre>
 */
final class SkipScan implements SelectRule {
    /** A hop costs about as much as reading this many rows. */
    private static final int MIN_ROWS_PER_VALUE = 40;

    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        if (select.from().size() != 1
                || !select.inputs().isEmpty()
                || !select.all(Subquery.class).isEmpty()
                || !FanOutToExists.ignoresDuplicates(select)
                || select.aggregates().stream().anyMatch(call -> !call.distinct())) {
            return Stream.empty();
        }
        FromItem entry = select.from().get(0);
        List<Ref> columns = List.copyOf(select.withoutFromAndWhere().inputs());
        return entry.table().stream()
                .filter(table -> columns.size() == 1
                        && Types.isPlain(Types.of(columns.get(0)))
                        && !tellsEqualValuesApart(select, columns.get(0))
                        && hasFewValues(table, columns.get(0).name()))
                .map(table -> hop(select, columns.get(0)));
    }

    /** Whether the query could tell 1.0 from 1.00, as by a cast. A hop finds only one of them. */
    private static boolean tellsEqualValuesApart(Select select, Ref column) {
        return !Types.hasOneSpelling(Types.of(column))
                && select.withoutFromAndWhere().all(Expr.class).stream()
                        .anyMatch(expr -> expr.children().contains(column)
                                && !(expr instanceof Call call && Functions.isAggregate(call)));
    }

    private static boolean hasFewValues(Table table, String column) {
        return table.column(column)
                .map(Column::statistics)
                .map(statistics -> statistics.distinct() * MIN_ROWS_PER_VALUE <= table.rows())
                .orElse(true);
    }

    private static RuleApplication hop(Select select, Ref column) {
        Select rows = select.rows(List.of(Item.of(column)));
        Select first = rows.and(Nullability.notNullTests(List.of(column), select.where()))
                .withPage(new Page(List.of(new SortKey(column, "")), Constant.ONE, null));
        With.Cte seed = With.Cte.of("hops", With.Storage.DEFAULT, first);
        FromItem previous = FromItem.of("hops", seed);
        Ref value = previous.relation().column(column.name());
        FromItem next = FromItem.of(
                "next",
                rows.and(List.of(new Infix(column, Operator.GREATER, value))).withPage(first.page()));
        Select step = Select.of(Item.of(next.relation().columns()), List.of(previous, next), List.of());
        With.Cte hops = new With.Cte(seed.relation(), seed.storage(), SetOperation.unionAll(List.of(first, step)));
        FromItem values = select.neverNull(column)
                ? previous
                : FromItem.of(
                        "found",
                        SetOperation.unionAll(List.of(
                                Select.of(List.of(Item.of(value)), List.of(previous), List.of()),
                                rows.and(List.of(column.isNull())).withPage(new Page(List.of(), Constant.ONE, null)))));
        Select outer = Mapper.redirecting(Map.of(column.relation(), values.relation()))
                .on(select.withoutFromAndWhere())
                .join(values);
        return new RuleApplication(
                new With(List.of(hops), outer),
                "one index probe for each distinct value replaces reading every row",
                Nullability.constraints(List.of(column)));
    }
}
