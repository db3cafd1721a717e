package dev.sqlverdict.propose.index;

import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.evidence.Condition.Kind;
import java.util.stream.Stream;

/**
 * The engine's own kind of index for what a B-tree cannot find.
 *
 * <pre>
 * WHERE details @> $1                   USING gin (details jsonb_path_ops)
 * WHERE subject ILIKE '%refund%'        USING gin (subject gin_trgm_ops)
 * ORDER BY place &lt;-> $1 LIMIT 5         USING gist (place)
 * WHERE very_long_url = $1              USING hash (very_long_url)
 * </pre>
 */
final class SearchIndex implements IndexRule {
    /** Such indexes look up several terms and merge the lists. */
    private static final double PER_MATCH = 4;

    private static final double ENTRY_BYTES = 40;

    @Override
    public Stream<Candidate> candidates(Route route) {
        return route.conditions().stream()
                .filter(condition -> isSearch(condition)
                        || (condition.is(Kind.EQUAL, Kind.ANY_OF)
                                && !route.widths().fitsKey(condition.key())))
                .filter(condition -> route.constants().isFixed(condition.operand(), route.table()))
                .flatMap(condition -> route.kinds().forSearch(route.table(), condition).stream()
                        .map(kind -> Candidate.of(
                                route,
                                condition,
                                kind,
                                route.effort(
                                        route.access().rows() * condition.share(),
                                        PER_MATCH + Effort.fetch(route.widths(), 0)),
                                route.table().rows() * ENTRY_BYTES)));
    }

    static boolean isSearch(Condition condition) {
        return condition.is(Kind.PATTERN, Kind.CONTAINS, Kind.OVERLAPS, Kind.HAS_KEY, Kind.MATCHES, Kind.NEAREST);
    }
}
