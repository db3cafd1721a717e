package dev.sqlverdict.tune;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.sqlverdict.evidence.Timing;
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
final class Score {
    private static final double MILLIS_PER_MEGABYTE = 0.05;

    private final Verifier verifier;
    private final Worth worth;
    private final Map<String, Option> ways = new HashMap<>();
    private final Multiset<Change.Ddl> used = HashMultiset.create();
    private double cost;
    private long bytes;

    Score(Verifier verifier, Worth worth) {
        this.verifier = verifier;
        this.worth = worth;
        verifier.statements()
                .forEach(statement -> put(new Option(statement, Proposal.NONE, List.of(), worth.baseline(statement))));
    }

    /** Replaces the way in which the option's statement runs. */
    void put(Option option) {
        Option former = ways.put(option.statement().name(), option);
        if (former != null) {
            cost -= worth.relativeWeight(former.statement()) * former.millis();
            bytes -= verifier.bytesInSandbox(former.ddl().stream()
                    .filter(change -> used.remove(change, 1) == 1)
                    .toList());
        }
        cost += worth.relativeWeight(option.statement()) * option.millis();
        bytes += verifier.bytesInSandbox(
                option.ddl().stream().filter(change -> used.add(change, 1) == 0).toList());
    }

    double value() {
        return cost + MILLIS_PER_MEGABYTE * bytes / (1 << 20);
    }

    static double after(Confirmation confirmed, Worth worth) {
        return of(confirmed, worth, statement -> true, confirmed.attempt().proposal());
    }

    /** The factor by which this part of the set lowers the score, if only some statements count as changed. */
    static double gain(Confirmation confirmed, Worth worth, Predicate<Statement> changed, Proposal part) {
        return of(confirmed, worth, statement -> false, Proposal.NONE) / of(confirmed, worth, changed, part);
    }

    /** Computes the score from the confirmation's own runs. */
    private static double of(Confirmation confirmed, Worth worth, Predicate<Statement> changed, Proposal changes) {
        Score score = new Score(confirmed.verifier(), worth);
        for (Statement statement : confirmed.verifier().statements()) {
            QueryReport.BeforeAndAfter figures = confirmed.figures(statement);
            Timing timing = changed.test(statement) ? figures.after() : figures.before();
            score.put(new Option(statement, Proposal.NONE, List.of(), timing.cost()));
        }
        score.bytes = confirmed.verifier().bytesInSandbox(changes.ddl());
        return score.value();
    }
}
