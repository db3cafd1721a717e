package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Select;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Reads a table once for several aggregates over it, whether they are scalar subqueries or entries of FROM.
 *
 * <pre>
 * SELECT (SELECT count(*) FROM orders WHERE status = 'paid'), (SELECT sum(total) FROM orders)
 * SELECT totals.count_rows AS count, totals.sum_total AS sum
 * FROM (SELECT count(*) FILTER (WHERE status = 'paid') AS count_rows, sum(total) AS sum_total FROM orders) totals
 * </pre>
 */
final class MergeRepeatedScans implements SelectRule {
    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        List<FromItem> entries = select.from().stream()
                .filter(entry -> entry.isInner()
                        && entry.body() instanceof Select total
                        && ScalarAggregate.isMovable(total)
                        && total.inputs().isEmpty())
                .toList();
        return Stream.concat(
                SharedScan.repeated(ScalarAggregate.in(select).stream()
                                .map(ScalarAggregate::select)
                                // Under CASE or OR, a subquery may never have run.
                                .filter(total -> !RuntimeErrors.canFail(total.rows(Item.of(total.aggregates()))))
                                .toList())
                        .map(scan -> {
                            FromItem totals = FromItem.of("totals", scan.merged());
                            return new RuleApplication(
                                    Mapper.replacing(scan.values(scan.columns(totals)))
                                            .on(select)
                                            .join(totals),
                                    SharedScan.WHY);
                        }),
                SharedScan.repeated(Lists.transform(entries, entry -> (Select) entry.body()))
                        .map(scan -> mergeEntries(select, entries, scan)));
    }

    private static RuleApplication mergeEntries(Select select, List<FromItem> candidates, SharedScan scan) {
        List<FromItem> members = candidates.stream()
                .filter(entry -> scan.members().contains((Select) entry.body()))
                .toList();
        FromItem totals = FromItem.of("totals", scan.merged());
        Map<Expr, Expr> values = new HashMap<>();
        for (FromItem member : members) {
            Streams.forEachPair(
                    member.relation().columns().stream(),
                    scan
                            .columns(totals)
                            .on(scan.filtered((Select) member.body()).exprs())
                            .stream(),
                    values::put);
        }
        Select rest = Mapper.replacing(values).on(select).remove(Lists.transform(members, FromItem::relation));
        return new RuleApplication(rest.withFrom(concat(List.of(totals), rest.from())), SharedScan.WHY);
    }
}
