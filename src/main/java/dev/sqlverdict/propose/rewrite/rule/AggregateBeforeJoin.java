package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shrinks the table that is aggregated to one row for each join key before it is joined.
 *
 * <pre>
 * SELECT c.country, sum(o.total) FROM customers c JOIN orders o ON o.customer_id = c.id GROUP BY c.country
 * SELECT c.country, sum(o.sum_total) FROM customers c
 * JOIN (SELECT o.customer_id, sum(o.total) AS sum_total FROM orders o GROUP BY o.customer_id) o ON o.customer_id = c.id
 * GROUP BY c.country
 * </pre>
 */
final class AggregateBeforeJoin implements SelectRule {

    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        if (select.from().size() < 2
                || select.aggregates().isEmpty()
                || !select.inputs().isEmpty()) {
            return Stream.empty();
        }
        double largest = select.from().stream()
                .flatMap(entry -> entry.table().stream())
                .mapToDouble(Table::rows)
                .max()
                .orElse(0);
        return select.from().stream()
                .filter(entry ->
                        entry.table().filter(table -> table.rows() >= largest).isPresent())
                .flatMap(entry -> PartialAggregates.of(select, Set.of(entry.relation()), !entry.isInner())
                        .flatMap(partials -> shrink(select, entry, partials, context)));
    }

    private static Stream<RuleApplication> shrink(
            Select select, FromItem entry, PartialAggregates partials, RuleContext context) {
        Relation relation = entry.relation();
        List<Expr> filters = select.conditionsFor(entry).stream()
                .filter(condition -> condition.readsOnly(relation))
                .toList();
        Select whole = select.withCompleteGroupBy();
        Select outer = entry.isInner()
                ? whole.without(filters)
                : whole.replace(
                        relation,
                        entry.joined(
                                entry.join(),
                                entry.on().stream()
                                        .filter(condition -> !filters.contains(condition))
                                        .toList()));
        Select inner = Select.of(List.of(), List.of(entry.alone()), filters);
        List<Ref> keys = partials.keys(outer);
        Table table = entry.table().orElseThrow();
        double groups = keys.stream()
                .mapToDouble(key -> table.column(key.name())
                        .map(Column::statistics)
                        .map(ColumnStatistics::distinct)
                        .orElse(0.0))
                .reduce(1, (first, second) -> first * second);
        if (!partials.canGroup(outer, inner)
                || groups * RuleContext.MIN_SHRINKAGE > Math.max(0, table.rows())
                || !context.aggregated(Math.max(groups * RuleContext.MIN_SHRINKAGE, table.rows() / 8))) {
            return Stream.empty();
        }
        return Stream.of(new RuleApplication(
                partials.assemble(
                        outer,
                        inner,
                        relation.name(),
                        (mapped, grouped) -> mapped.replace(
                                relation,
                                grouped.joined(
                                        entry.join(),
                                        mapped.entry(relation).orElseThrow().on()))),
                "rows are aggregated before the join, which then handles one for each key"));
    }
}
