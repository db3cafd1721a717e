package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.propose.rewrite.tree.Node;
import dev.sqlverdict.propose.rewrite.tree.With;
import java.util.List;
import java.util.Optional;

/**
 * Lets the planner push each reader's conditions into a CTE that it would otherwise compute in full.
 *
 * <pre>
 * WITH totals AS (SELECT year, sum(total) ... GROUP BY year) SELECT ... FROM totals a, totals b WHERE a.year = $1 AND b.year = $2
 * WITH totals AS NOT MATERIALIZED (SELECT year, sum(total) ... GROUP BY year) SELECT ...
 * </pre>
 */
final class InlineCte implements Rule {
    @Override
    public Optional<Step> apply(Node node, Context context) {
        return StoredCte.of(node, context)
                .filter(stored -> !Pushdown.isBarrier(stored.cte().query())
                        || stored.filters().stream().noneMatch(List::isEmpty))
                .map(stored -> new Step(
                        stored.cte().stored(With.Storage.NOT_MATERIALIZED),
                        "each reader's conditions reach the CTE's tables and their indexes"));
    }
}
