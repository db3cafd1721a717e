package dev.sqlverdict.tune;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.evidence.Figures;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.report.Advice;
import dev.sqlverdict.report.Findings;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tuning loop: propose, verify, select, confirm. */
public final class Tuner {
    /** The default budget is never less, so that a small database can still get its indexes. */
    private static final long MIN_DEFAULT_BUDGET_BYTES = 32L << 20;

    private final Copy copy;
    private final Verifier verifier;
    private final List<Proposer> proposers;
    private final Goal goal;
    private final Progress progress;

    public Tuner(Copy copy, Verifier verifier, List<Proposer> proposers, Goal goal, Progress progress) {
        this.copy = copy;
        this.verifier = verifier;
        this.proposers = proposers;
        this.goal = goal;
        this.progress = progress;
    }

    public Findings tune() {
        Worth worth = new Worth(
                verifier.statements(),
                statement -> verifier.measure(statement, Proposal.NONE).millis(),
                copy.catalog(),
                change -> copy.stage().build(change).bytes(),
                goal.budgetBytes() != null);
        Map<Statement, Search.Result> searches = search(worth);
        List<String> notes = new ArrayList<>(goal.tables().unmatched(verifier.tables()));
        if (goal.searchIsOver()) {
            notes.add("the search was cut short, so more may be gained");
        }
        long budget = goal.budgetBytes() == null ? defaultBudget() : goal.budgetBytes();
        Selection selection = new Selection(
                searches.values().stream()
                        .flatMap(search -> search.attempts().stream())
                        .toList(),
                verifier,
                worth,
                budget);
        progress.report("choosing", 0, 1, "merging indexes");
        selection.merge(goal::searchIsOver);
        Explanation explanation = new Explanation(verifier, selection, worth, budget);
        Confirmation confirmed = confirm(selection, explanation);
        List<QueryReport> queries = verifier.statements().stream()
                .map(statement -> explanation.of(
                        Subjects.of(statement, Proposal.NONE, verifier),
                        proposers,
                        requireNonNull(searches.get(statement)),
                        confirmed))
                .toList();
        Housekeeping housekeeping = new Housekeeping(
                verifier, copy.catalog(), copy.activity(), confirmed.attempt().proposal(), goal.tables());
        notes.addAll(housekeeping.notes());
        return new Findings(queries, Advice.of(confirmed.attempt(), queries), List.of(), housekeeping.drops(), notes);
    }

    /** The statements that take the most time go first, in case the search is cut short. */
    private Map<Statement, Search.Result> search(Worth worth) {
        List<Statement> statements = verifier.statements().stream()
                .sorted(Comparator.comparing(statement -> -statement.weight() * worth.baseline(statement)))
                .toList();
        Map<Statement, Search.Result> searches = new LinkedHashMap<>();
        for (Statement statement : statements) {
            progress.report("trying", searches.size(), statements.size(), statement.name());
            searches.put(statement, new Search(statement, proposers, verifier, worth, goal).run());
        }
        return searches;
    }

    /** Each round that fails bars a change, so this ends, at worst with no change at all. */
    private Confirmation confirm(Selection selection, Explanation explanation) {
        while (true) {
            progress.report("choosing", 0, 1, "");
            Proposal chosen = selection.choose();
            progress.report("confirming", 0, 1, Figures.count(chosen.changes().size(), "change", "changes"));
            Confirmation confirmation = Confirmation.of(chosen, verifier);
            Set<Change> culprits = confirmation.culprits();
            if (culprits.isEmpty()) {
                return confirmation;
            }
            selection.bar(culprits);
            explanation.barred(culprits, confirmation);
        }
    }

    private long defaultBudget() {
        long tables =
                verifier.tables().stream().mapToLong(copy.catalog()::totalBytes).sum();
        return Math.max(tables / 2, MIN_DEFAULT_BUDGET_BYTES);
    }
}
