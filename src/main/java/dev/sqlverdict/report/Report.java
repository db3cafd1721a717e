package dev.sqlverdict.report;

import dev.sqlverdict.evidence.Verdict;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sandbox.Rung;
import java.time.Duration;
import java.util.List;

/**
 * All that a task found.
 *
 * @param command {@code tune}, {@code verify} or {@code compare}
 * @param notes how the sandbox differed from the source, and what else limits the result
 * @param advice the accepted changes
 * @param parts for {@code verify}, the verdict on each statement of the proposal
 */
public record Report(
        String command,
        String source,
        Rung rung,
        Duration took,
        List<String> notes,
        List<QueryReport> queries,
        List<Advice> advice,
        List<Part> parts,
        List<Drop> drops,
        String applyScript,
        String undoScript) {
    /** A statement of a proposal file, as it was written, with the verdict on it. */
    public record Part(String sql, int line, Verdict verdict) {}

    public Proposal proposal() {
        return new Proposal(advice.stream().map(Advice::change).toList());
    }

    /** The geometric mean over the measured queries. */
    public double speedUp() {
        return Math.exp(queries.stream()
                .flatMapToDouble(query -> query.speedUp().stream())
                .map(Math::log)
                .average()
                .orElse(0));
    }
}
