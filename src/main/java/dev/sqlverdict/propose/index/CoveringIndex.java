package dev.sqlverdict.propose.index;

import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.evidence.AccessCondition;
import java.util.List;
import java.util.stream.Stream;

/**
 * Suggests an index that includes the other columns that the statement reads, so that the table is not visited.
 *
 * <pre>
 * SELECT sum(total) FROM orders WHERE placed_on > $1    (placed_on) INCLUDE (total)
 * </pre>
 */
final class CoveringIndex implements IndexRule {
    private static final double MOST_ROWS = 0.35;

    /** An index that is read almost whole has to be this much narrower than its table. */
    private static final double NARROW = 0.3;

    /** With more columns, computing takes longer than reading, so a narrow index gains little. */
    private static final int FEW_COLUMNS = 3;

    @Override
    public Stream<IndexCandidate> candidates(AccessRoute route) {
        BTreeDraft start = BTreeDraft.where(route, List.of());
        return Streams.concat(
                        Stream.of(start.withEqualities().withRange()),
                        OrderedIndex.trees(start),
                        PartialIndex.trees(route))
                .map(tree -> tree.keys().isEmpty() ? keyedByAnyColumn(tree) : tree)
                .filter(CoveringIndex::savesReads)
                .flatMap(tree -> tree.covering().stream());
    }

    private static BTreeDraft keyedByAnyColumn(BTreeDraft tree) {
        AccessRoute route = tree.route();
        Stream<IndexDefinition.Key> joinKeys = Stream.concat(
                        route.access().conditions().stream(),
                        route.access().joins().stream().flatMap(join -> join.keys().stream()))
                .filter(condition -> condition.correlated() && condition.is(AccessCondition.Kind.EQUAL))
                .map(AccessCondition::key);
        Stream<IndexDefinition.Key> columns = tree.missingColumns().stream()
                .filter(route.widths()::fitsCarried)
                .map(BTreeDraft::key);
        return Stream.concat(joinKeys, columns)
                .filter(route::canBeKey)
                .findFirst()
                .map(tree::keyedBy)
                .orElse(tree);
    }

    private static boolean savesReads(BTreeDraft tree) {
        AccessRoute route = tree.route();
        return tree.found() <= MOST_ROWS * route.access().rows()
                || (tree.ordered()
                        && (Double.isFinite(route.order().wanted())
                                || route.kinds().sortsToGroup()))
                || (tree.missingColumns().size() <= FEW_COLUMNS
                        && tree.entryBytes(tree.missingColumns())
                                <= NARROW * route.widths().row());
    }
}
