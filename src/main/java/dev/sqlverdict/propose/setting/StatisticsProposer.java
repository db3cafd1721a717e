package dev.sqlverdict.propose.setting;

import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.engine.PlanDiagnostics;
import dev.sqlverdict.evidence.Misestimate;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.propose.index.FixedConstants;
import dev.sqlverdict.sql.Name;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proposes extended statistics on dependent columns and on expressions where the planner's estimate is far out, and
 * ANALYZE for tables that have no statistics at all.
 *
 * <pre>
 * WHERE city = $1 AND postcode = $2    CREATE STATISTICS ... (dependencies, mcv) ON city, postcode
 * </pre>
 */
public record StatisticsProposer(PlanDiagnostics diagnostics, IndexKinds kinds) implements Proposer {
    private static final double FAR_OUT = 10;

    /** Even fresh statistics are ten times out now and then, for a value that their sample missed. */
    private static final double STALE = 30;

    private static final int MAX_OPERANDS = 8;

    /** Makes at most one proposal, since a plan often changes only when all its estimates are right. */
    @Override
    public List<Proposal> propose(TuningSubject subject) {
        FixedConstants constants = new FixedConstants(subject);
        Stream<Change> objects = misestimates(subject, FAR_OUT)
                .filter(found -> !found.concernsOneColumn() && found.operands().size() <= MAX_OPERANDS)
                .filter(found -> found.operands().stream()
                        .allMatch(operand -> constants.isFixed(operand, found.table())
                                && kinds.canOrder(found.table(), IndexDefinition.Key.ascending(operand))))
                .<Change>map(this::statistics);
        List<Change> changes = Stream.concat(unanalyzed(subject).map(Change.Analyze::new), objects)
                .toList();
        return changes.isEmpty() ? List.of() : List.of(new Proposal(changes));
    }

    /** A sentence for each table whose statistics no longer fit its rows. */
    @Override
    public List<String> remarks(TuningSubject subject) {
        Set<Name> seen = new HashSet<>();
        return misestimates(subject, STALE)
                .filter(found -> found.concernsOneColumn()
                        && !found.grouping()
                        && seen.add(found.table().name()))
                .map(found ->
                        "The statistics of %s look stale: the planner expected %d rows%s and found %d. Run ANALYZE %s."
                                .formatted(
                                        found.table().name(),
                                        Math.round(found.estimated()),
                                        found.operands().isEmpty()
                                                ? ""
                                                : " by " + found.operands().get(0),
                                        Math.round(found.actual()),
                                        found.table().name()))
                .toList();
    }

    private Stream<Name> unanalyzed(TuningSubject subject) {
        return subject.profiles().stream()
                .flatMap(profile -> profile.plan().root().nodes())
                .flatMap(node -> Stream.ofNullable(node.table()))
                .distinct()
                .filter(name -> !diagnostics.hasStatistics(name)
                        && subject.catalog()
                                .table(name)
                                .filter(table -> table.rows() > 0)
                                .isPresent());
    }

    private Stream<Misestimate> misestimates(TuningSubject subject, double factor) {
        return subject.profiles().stream()
                .flatMap(profile -> diagnostics.misestimates(profile.plan(), subject.catalog(), factor).stream());
    }

    private Change.AddStatistics statistics(Misestimate found) {
        // A lone expression gets a column's ordinary statistics, and takes no kinds.
        List<String> statisticsKinds = found.operands().size() == 1
                ? List.of()
                : found.grouping() ? List.of("ndistinct") : List.of("dependencies", "mcv");
        return Change.AddStatistics.of(found.table().name(), statisticsKinds, found.operands());
    }
}
