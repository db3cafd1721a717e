package dev.sqlverdict.tune;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.SearchHistory;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes each statement's report: its outcome, and why it did not gain more. */
final class OutcomeExplainer {
    private static final long LARGE_INDEX_BYTES = 10L << 20;

    /** A rewrite that stays within this factor of the advice is a real alternative to it. */
    private static final double CLOSE_ENOUGH = 2;

    private final Verifier verifier;
    private final SetSelector selector;
    private final Objective objective;
    private final long budgetBytes;
    private final Map<Change, String> barredBecause = new HashMap<>();
    private @Nullable String withheldBecause;

    OutcomeExplainer(Verifier verifier, SetSelector selector, Objective objective, long budgetBytes) {
        this.verifier = verifier;
        this.selector = selector;
        this.objective = objective;
        this.budgetBytes = budgetBytes;
    }

    void barred(Set<Change> changes, Confirmation confirmation) {
        changes.forEach(change -> barredBecause.put(change, confirmation.objection(change)));
    }

    /** Records that no advice at all is given, and why. */
    void withheld(String reason) {
        withheldBecause = reason;
    }

    QueryReport of(
            TuningSubject subject, List<Proposer> proposers, ProposalSearch.Result search, Confirmation confirmed) {
        List<JudgedProposal> attempts = search.attempts();
        Statement statement = subject.statement();
        QueryReport.BeforeAndAfter figures = confirmed.figures(statement);
        List<String> remarks = new ArrayList<>(proposers.stream()
                .flatMap(proposer -> proposer.remarks(subject).stream())
                .toList());
        if (confirmed.improves(statement)) {
            List<Change> changes = confirmed.changes(statement);

            indexSavingRewrite(statement, changes, figures.after().cost()).ifPresent(remarks::add);
            String reason = confirmed.verdict(statement).reason();
            return new QueryReport(statement, Outcome.IMPROVED, reason, figures, changes, remarks, null, attempts);
        }
        if (confirmed.preventsRegression(statement)) {
            List<Change> changes = confirmed.changes(statement);
            String reason = "it gets no faster, but needs its change in proposal.sql, or the new indexes slow it";
            return new QueryReport(statement, Outcome.NO_CHANGE, reason, figures, changes, remarks, null, attempts);
        }
        Optional<JudgedProposal> nearest = attempts.stream()
                .max(Comparator.comparing(attempt -> attempt.verdict().kind()));
        boolean unproven = nearest.filter(attempt -> attempt.verdict().kind() == Kind.INCONCLUSIVE)
                .isPresent();
        Optional<String> cause = search.limit()
                .or(() -> attempts.stream().anyMatch(attempt -> ProposalSearch.helps(attempt, statement))
                        ? Optional.empty()
                        : cause(subject, proposers));
        Optional<String> tried = leftOut(statement, attempts)
                .or(() -> nearest.map(OutcomeExplainer::rejected))
                .or(() -> search.unusable()
                        .map(proposal -> "the planner would not use " + SearchHistory.label(proposal)));
        String causes = Stream.concat(cause.stream(), tried.stream()).collect(joining("; "));
        String reason = causes.isEmpty() ? "no proposer found anything to try" : causes;
        Outcome outcome = unproven ? Outcome.UNPROVEN : Outcome.NO_CHANGE;
        return new QueryReport(statement, outcome, reason, figures, List.of(), remarks, null, attempts);
    }

    private Optional<String> cause(TuningSubject subject, List<Proposer> proposers) {
        return verifier.usage().hidesWork(subject.statement())
                ? Optional.of(
                        "its time may go to foreign keys, triggers or routines, and the rules follow only the keys; tune the others' statements, or verify an index for them")
                : proposers.stream()
                        .flatMap(proposer -> proposer.whyNothing(subject).stream())
                        .findFirst();
    }

    private static String rejected(JudgedProposal attempt) {
        return attempt.verdict().kind() == Kind.INDEX_UNUSED
                        || attempt.verdict().kind() == Kind.REJECTS_WRITES
                ? attempt.verdict().reason()
                : "with " + SearchHistory.label(attempt.proposal()) + ": "
                        + attempt.verdict().reason();
    }

    /** Says why the fastest accepted proposal is not in the chosen set. */
    private Optional<String> leftOut(Statement statement, List<JudgedProposal> attempts) {
        return attempts.stream()
                .filter(attempt -> attempt.verdict().accepted())
                .min(Comparator.comparing(
                        attempt -> verifier.measure(statement, attempt.whole()).cost()))
                .map(attempt -> {
                    Proposal changes = attempt.whole();
                    double millis = verifier.measure(statement, changes).cost();
                    return SearchHistory.label(changes) + " gives "
                            + FigureFormat.factor(objective.baseline(statement) / millis) + ", but "
                            + objection(statement, changes, millis);
                });
    }

    private String objection(Statement statement, Proposal changes, double millis) {
        if (withheldBecause != null) {
            return withheldBecause;
        }
        Optional<String> barred = changes.changes().stream()
                .map(barredBecause::get)
                .filter(Objects::nonNull)
                .findFirst();
        if (barred.isPresent()) {
            return "in the final check " + barred.get();
        }
        long bytes = objective.bytes(changes.ddl());
        StatementOption option = new StatementOption(statement, changes.without(changes.ddl()), changes.ddl(), millis);
        if (objective.of(option) <= objective.price(changes.ddl())) {
            return "that is too little for " + (bytes == 0 ? "a change to the code" : FigureFormat.bytes(bytes));
        }
        return bytes > budgetBytes
                ? "its " + FigureFormat.bytes(bytes) + " exceed the budget of " + FigureFormat.bytes(budgetBytes)
                : "other advice makes better use of the budget of " + FigureFormat.bytes(budgetBytes)
                        + ", or clashes with it";
    }

    private Optional<String> indexSavingRewrite(Statement statement, List<Change> changes, double millis) {
        Proposal chosen = new Proposal(changes);
        long bytes = objective.bytes(chosen.ddl());
        return selector.options(statement).stream()
                .filter(option -> bytes >= LARGE_INDEX_BYTES
                        && chosen.local(statement.name()).isEmpty()
                        && option.ddl().isEmpty())
                .filter(option -> option.millis() <= Math.max(millis, Objective.FLOOR_MILLIS) * CLOSE_ENOUGH)
                .flatMap(option -> option.local().rewrite(statement.name()).stream()
                        .map(rewrite -> "a rewrite, given in report.json, reaches "
                                + verifier.measure(statement, option.changes()).inWords() + " without the "
                                + FigureFormat.bytes(bytes) + " of indexes. " + rewrite.why()))
                .findFirst();
    }
}
