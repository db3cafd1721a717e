package dev.sqlverdict.tune;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * Scores a workload under a set of changes; lower is better. The score is the cost of one pass in which each statement
 * runs in proportion to its weight, plus a charge for the size of new indexes, both as measured in the sandbox. With
 * SQLite's VM steps, it depends only on the changes and the data.
 */
final class WorkloadScore {
    private static final double MILLIS_PER_MEGABYTE = 0.05;

    private final Verifier verifier;
    private final Objective objective;
    private final Map<String, StatementOption> ways = new HashMap<>();
    private final Multiset<Change.Ddl> used = HashMultiset.create();
    private double cost;
    private long bytes;

    WorkloadScore(Verifier verifier, Objective objective) {
        this.verifier = verifier;
        this.objective = objective;
        verifier.statements()
                .forEach(statement ->
                        put(new StatementOption(statement, Proposal.NONE, List.of(), objective.baseline(statement))));
    }

    /** Replaces the way in which the option's statement runs. */
    void put(StatementOption option) {
        StatementOption former = ways.put(option.statement().name(), option);
        if (former != null) {
            cost -= objective.relativeWeight(former.statement()) * former.millis();
            bytes -= verifier.bytesInSandbox(former.ddl().stream()
                    .filter(change -> used.remove(change, 1) == 1)
                    .toList());
        }
        cost += objective.relativeWeight(option.statement()) * option.millis();
        bytes += verifier.bytesInSandbox(
                option.ddl().stream().filter(change -> used.add(change, 1) == 0).toList());
    }

    double value() {
        return cost + MILLIS_PER_MEGABYTE * bytes / (1 << 20);
    }

    static double after(Confirmation confirmed, Objective objective) {
        return of(confirmed, objective, statement -> true, confirmed.attempt().proposal());
    }

    /** The factor by which this part of the set lowers the score, if only some statements count as changed. */
    static double gain(Confirmation confirmed, Objective objective, Predicate<Statement> changed, Proposal part) {
        return of(confirmed, objective, statement -> false, Proposal.NONE) / of(confirmed, objective, changed, part);
    }

    /** Computes the score from the confirmation's own runs. */
    private static double of(
            Confirmation confirmed, Objective objective, Predicate<Statement> changed, Proposal changes) {
        WorkloadScore score = new WorkloadScore(confirmed.verifier(), objective);
        for (Statement statement : confirmed.verifier().statements()) {
            QueryReport.BeforeAndAfter figures = confirmed.figures(statement);
            StatementTiming timing = changed.test(statement) ? figures.after() : figures.before();
            score.put(new StatementOption(statement, Proposal.NONE, List.of(), timing.cost()));
        }
        score.bytes = confirmed.verifier().bytesInSandbox(changes.ddl());
        return score.value();
    }
}
