package dev.sqlverdict.postgres.whatif;

import com.google.common.collect.Sets;
import dev.sqlverdict.engine.FullSizePlanner;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Decides whether a gain that was timed on a share of the rows carries over to the full size.
 *
 * @param before the call's plan at full size without any change
 * @param after its plan at full size with all changes
 */
record GainExtrapolation(FullSizePlanner.Timed timed, Plan before, Plan after) {
    private static final double CLEARLY_CHEAPER = 0.5;
    private static final Set<String> MEMORY = Set.of("work_mem", "hash_mem_multiplier");

    /**
     * Says why the gain does not carry over. It does if both plans scan and join like the timed ones. Otherwise the new
     * plan must use the same new indexes as the timed one, at half the old plan's cost or less.
     */
    Optional<String> objection(Set<Name> newIndexes) {
        if (timed.changed().settings().stream().map(Change.Setting::name).anyMatch(MEMORY::contains)) {
            return Optional.of("at full size the memory that it was given may not be enough");
        } else if (scansAndJoins(before).equals(scansAndJoins(timed.before()))
                && scansAndJoins(after).equals(scansAndJoins(timed.after()))) {
            return Optional.empty();
        } else if (!Sets.intersection(after.indexes(), newIndexes)
                .equals(Sets.intersection(timed.after().indexes(), newIndexes))) {
            return Optional.of("at full size it would use other new indexes than were timed");
        }
        return !timed.gained() || after.cost() <= before.cost() * CLEARLY_CHEAPER
                ? Optional.empty()
                : Optional.of("at full size it would get another plan than was timed, which is not clearly cheaper");
    }

    /** Lists scans and joins. It ignores what size alone changes: parallel workers, and bitmap or plain index scans. */
    private static List<String> scansAndJoins(Plan plan) {
        return plan.root().nodes().flatMap(GainExtrapolation::scansAndJoins).toList();
    }

    private static Stream<String> scansAndJoins(Plan.Node node) {
        if (node.index() != null) {
            return Stream.of(node.index().sql());
        }
        boolean counts =
                node.operation().equals("Seq Scan") || !node.detail("Join Type").isEmpty();
        return counts ? Stream.of(node.operation() + " " + node.table()) : Stream.empty();
    }
}
