package dev.sqlverdict.propose.index;

import java.util.List;
import java.util.stream.Stream;

/**
 * Equalities, then a range. Join keys and expressions count as columns do.
 *
 * <pre>
 * WHERE lower(email) = $1 AND created_at > $2    (lower(email), created_at)
 * JOIN orders o ON o.customer_id = c.id          (customer_id)
 * </pre>
 */
final class CompositeIndex implements IndexRule {
    @Override
    public Stream<Candidate> candidates(Route route) {
        return trees(Tree.where(route, List.of())).flatMap(tree -> tree.plain().stream());
    }

    /** With and without the range, since equal keys are stored once and a range column makes them all differ. */
    static Stream<Tree> trees(Tree start) {
        Tree equalities = start.withEqualities();
        return Stream.of(equalities, equalities.withRange());
    }
}
