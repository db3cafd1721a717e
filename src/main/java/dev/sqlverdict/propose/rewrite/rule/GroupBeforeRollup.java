package dev.sqlverdict.propose.rewrite.rule;

import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.sql.ast.Select;
import java.util.stream.Stream;

/**
 * Groups plainly first, which can run in parallel, and computes ROLLUP, CUBE or GROUPING SETS from those groups.
 *
 * <pre>
 * SELECT status, count(*) FROM orders GROUP BY ROLLUP (status)
 * SELECT status, coalesce(sum(count_rows), 0)::bigint AS count
 * FROM (SELECT status, count(*) AS count_rows FROM orders GROUP BY status) grouped GROUP BY ROLLUP (status)
 * </pre>
 */
final class GroupBeforeRollup implements SelectRule {

    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        if (!select.hasGroupingSets()
                || !select.inputs().isEmpty()
                || select.from().stream().noneMatch(entry -> entry.table().isPresent())
                || !context.aggregated(RuleContext.MANY_ROWS)) {
            return Stream.empty();
        }
        return PartialAggregates.of(select, ImmutableSet.copyOf(select.relations()), false)
                .filter(partials -> partials.canGroup(select.withoutFromAndWhere(), select))
                .map(partials -> new RuleApplication(
                        partials.assemble(select.withoutFromAndWhere(), select, "grouped", Select::join),
                        "the subtotals are computed from groups instead of from every row"));
    }
}
