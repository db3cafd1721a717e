package dev.sqlverdict.propose.index;

import java.util.List;
import java.util.stream.Stream;

/**
 * Suggests a B-tree on the equality columns followed by a range column. Join keys and expressions count as columns.
 *
 * <pre>
 * WHERE lower(email) = $1 AND created_at > $2    (lower(email), created_at)
 * JOIN orders o ON o.customer_id = c.id          (customer_id)
 * </pre>
 */
final class CompositeIndex implements IndexRule {
    @Override
    public Stream<IndexCandidate> candidates(AccessRoute route) {
        return trees(BTreeDraft.where(route, List.of())).flatMap(tree -> tree.plain().stream());
    }

    /** Drafts the index with and without the range column, which would make it larger by defeating deduplication. */
    static Stream<BTreeDraft> trees(BTreeDraft start) {
        BTreeDraft equalities = start.withEqualities();
        return Stream.of(equalities, equalities.withRange());
    }
}
