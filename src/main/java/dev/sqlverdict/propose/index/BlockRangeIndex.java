package dev.sqlverdict.propose.index;

import dev.sqlverdict.evidence.AccessCondition;
import java.util.List;
import java.util.stream.Stream;

/**
 * Suggests a BRIN index for a range condition on a large table that was filled in that column's order.
 *
 * <pre>
 * WHERE logged_at >= $1 AND logged_at &lt; $2    USING brin (logged_at)
 * </pre>
 */
final class BlockRangeIndex implements IndexRule {
    private static final double MIN_ROWS = 100_000;
    private static final double MIN_CORRELATION = 0.98;

    /** The share of the table that is read besides the matches, at the two ends of the range. */
    private static final double SPARE_SHARE = 0.002;

    private static final double BYTES_PER_ROW = 0.05;

    @Override
    public Stream<IndexCandidate> candidates(AccessRoute route) {
        ValueWidths widths = route.widths();
        double rows = route.access().rows();
        return route.conditions().stream()
                .filter(condition ->
                        condition.is(AccessCondition.Kind.RANGE) && !condition.correlated() && rows >= MIN_ROWS)
                .filter(condition -> condition.key().column().isPresent())
                .filter(condition -> CostModel.correlation(widths, List.of(condition.key())) >= MIN_CORRELATION)
                .flatMap(condition -> route.kinds().forBlockRanges(route.table(), condition).stream()
                        .map(kind -> IndexCandidate.of(
                                route,
                                condition,
                                kind,
                                route.effort(
                                        rows * (condition.share() + SPARE_SHARE), 2 * CostModel.scan(widths.row())),
                                rows * BYTES_PER_ROW)));
    }
}
