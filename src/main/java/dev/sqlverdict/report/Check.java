package dev.sqlverdict.report;

import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.evidence.Timing;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.verify.VerdictRules;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One thing that a task passed or failed: a statement of a proposal or migration, or a query. A build's status rests on these.
 * Its texts hold no value from the data or a log.
 *
 * @param query the one that the finding is about; empty if that is the subject, or none
 */
public record Check(Status status, String subject, Outcome outcome, String query, String finding) {
    /** From the best to the worst. */
    public enum Status {
        PASSED,
        UNDECIDED,
        FAILED
    }

    /** The status of the task: that of its parts and the queries that they break, or of the queries that it compared. */
    public static Status worst(Report report) {
        Stream<Check> deciding = report.command().equals("compare")
                ? report.queries().stream().map(Check::of)
                : Stream.concat(
                        report.parts().stream().map(part -> of(part, report)),
                        report.failing().stream().map(Check::of));
        return deciding.map(Check::status).max(Comparator.naturalOrder()).orElse(Status.PASSED);
    }

    /** A migration's index that is used and slows nothing need not show a gain, and may limit what is written. */
    public static Check of(Report.Part part, Report report) {
        Outcome outcome = Outcome.of(part.verdict());
        Optional<Trial> trial = telling(outcome, part.attempt().evidence().trials().stream());
        return new Check(
                report.isMigration() && (outcome == Outcome.NOT_FASTER || outcome == Outcome.REJECTS_WRITES)
                        ? Status.PASSED
                        : status(outcome),
                "line " + part.line() + ": " + report.masking().line(part.sql()),
                outcome,
                trial.map(Trial::statement).orElse(""),
                outsideUse(part).orElseGet(() -> finding(outcome, trial)));
    }

    /** What the verdict on a migration's drop says of the index's use outside the workload. These words are the program's own. */
    private static Optional<String> outsideUse(Report.Part part) {
        return Stream.of(Activity.Use.values())
                .map(Activity.Use::words)
                .filter(part.verdict().reason()::endsWith)
                .findFirst();
    }

    static Check of(QueryReport query) {
        Stream<Trial> trials =
                query.attempts().stream().flatMap(attempt -> attempt.evidence().about(query.name()).trials().stream());
        Optional<Trial> loss = telling(query.outcome(), trials).filter(trial -> query.outcome() == Outcome.REGRESSES);
        return new Check(status(query.outcome()), query.name(), query.outcome(), "", finding(query.outcome(), loss));
    }

    /** An outcome in words. A verdict's own reason may quote values, parameters and the engine's errors. */
    public static String meaning(Outcome outcome) {
        return switch (outcome) {
            case IMPROVED -> "faster, with the same results";
            case NO_CHANGE -> "nothing that was tried is worth making";
            case UNPROVEN -> "faster here, but the sandbox cannot stand for the source";
            case SKIPPED -> "could not be run";
            case REFUSED -> "not allowed, or names what does not exist";
            case FAILED -> "the database raised an error";
            case DIFFERENT_RESULTS, DIFFERENT -> "returns other results";
            case REJECTS_WRITES -> "the index would reject a row that its table accepts today";
            case INDEX_UNUSED -> "no query's plan uses the index";
            case NOT_FASTER -> "gains too little";
            case REGRESSES -> "slows a query, or costs the writes more than it saves";
            case INCONCLUSIVE -> "the sandbox cannot decide; report.html says why";
            case ACCEPTED -> "nothing speaks against it";
            case SAME -> "no difference found";
        };
    }

    private static Status status(Outcome outcome) {
        return switch (outcome) {
            case IMPROVED, NO_CHANGE, ACCEPTED, SAME -> Status.PASSED;
            case UNPROVEN, SKIPPED, INCONCLUSIVE -> Status.UNDECIDED;
            case REFUSED, FAILED, DIFFERENT_RESULTS, REJECTS_WRITES, INDEX_UNUSED, NOT_FASTER, REGRESSES, DIFFERENT ->
                Status.FAILED;
        };
    }

    /** The worst loss or the best gain, where the outcome rests on one. */
    private static Optional<Trial> telling(Outcome outcome, Stream<Trial> trials) {
        Comparator<Trial> bySpeedUp = Comparator.comparing(Trial::speedUp);
        return switch (outcome) {
            case REGRESSES -> trials.filter(VerdictRules::regresses).min(bySpeedUp);
            case ACCEPTED -> trials.filter(VerdictRules::gains).max(bySpeedUp);
            default -> Optional.empty();
        };
    }

    private static String finding(Outcome outcome, Optional<Trial> trial) {
        return trial.map(each -> "goes from %s to %s%s"
                        .formatted(
                                new Timing(List.of(each.before())).inWords(),
                                new Timing(List.of(each.after())).inWords(),
                                each.drawn() ? " with other values" : ""))
                .orElse(meaning(outcome));
    }
}
