package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.report.AdvisedChange;
import dev.sqlverdict.report.Findings;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.SearchHistory;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** The tuning loop: propose, verify, select, confirm. */
public final class Tuner {
    /** The default budget is never less, so that a small database can still get its indexes. */
    private static final long MIN_DEFAULT_BUDGET_BYTES = 32L << 20;

    private final Sandbox sandbox;
    private final Verifier verifier;
    private final List<Proposer> proposers;
    private final TuningGoal goal;
    private final Progress progress;

    /** The proposers take their turns in order, all rules together. Rules that come later get only the statements that nothing has helped. */
    public Tuner(Sandbox sandbox, Verifier verifier, List<Proposer> proposers, TuningGoal goal, Progress progress) {
        this.sandbox = sandbox;
        this.verifier = verifier;
        this.proposers = proposers;
        this.goal = goal;
        this.progress = progress;
    }

    public Findings tune() {
        ToDoubleFunction<Statement> baseline =
                statement -> verifier.measure(statement, Proposal.NONE).cost();
        ToLongFunction<Change.Ddl> size = change -> sandbox.build(change).bytes();
        Objective objective =
                new Objective(verifier.statements(), baseline, sandbox::totalBytes, size, goal.budgetBytes() != null);
        long budget = goal.budgetBytes() == null ? defaultBudget() : goal.budgetBytes();
        SearchLog searchLog = new SearchLog(new WorkloadScore(verifier, objective));
        SetSelector selector = new SetSelector(verifier, objective, budget);
        Map<Statement, ProposalSearch> searches = searches(objective, searchLog);

        List<Proposer> rules = proposers.stream()
                .filter(proposer -> proposer.attempts().isEmpty())
                .toList();
        List<Proposal> beforeAsking = new ArrayList<>();
        for (Proposer proposer : proposers) {
            if (proposer.attempts().isPresent()) {
                // The set chosen here stays until a better one is found, so asking cannot worsen the advice.
                Proposal standing = selector.choose();
                beforeAsking.add(standing);
                List<Change.AddIndex> chosen = standing.all(Change.AddIndex.class);
                search("asking " + proposer.name(), searches, search -> search.consult(proposer, chosen), selector);
            } else if (proposer.equals(rules.get(0))) {
                search("trying", searches, search -> search.explore(rules), selector);
            }
        }
        List<String> notes = new ArrayList<>(goal.tables().unmatched(verifier.tables()));
        if (goal.searchIsOver()) {
            notes.add("the search was cut short, so more may be gained");
        }

        OutcomeExplainer explainer = new OutcomeExplainer(verifier, selector, objective, budget);
        Function<Confirmation, List<QueryReport>> explained = set -> verifier.statements().stream()
                .map(statement -> explainer.of(
                        TuningSubjects.of(statement, Proposal.NONE, verifier),
                        proposers,
                        requireNonNull(searches.get(statement)).result(),
                        set))
                .toList();
        Confirmation best = confirm(selector, beforeAsking, objective, explainer);
        Optional<String> shortfall =
                goal.minGain() > 1 ? shortfall(best, explained.apply(best), objective) : Optional.empty();
        shortfall.ifPresent(reason -> {
            notes.add("nothing is advised: " + reason);
            explainer.withheld(reason);
        });
        Confirmation confirmed = shortfall.isPresent() ? Confirmation.of(Proposal.NONE, verifier) : best;
        Proposal advice = confirmed.attempt().proposal();
        List<QueryReport> queries = explained.apply(confirmed);
        NeedlessIndexFinder indexFinder =
                new NeedlessIndexFinder(verifier, sandbox.catalog(), sandbox.activity(), advice, goal.tables());
        notes.addAll(indexFinder.notes());
        SearchHistory history = searchLog.course(proposers, queries, advice, WorkloadScore.after(confirmed, objective));
        return new Findings(
                queries,
                AdvisedChange.of(confirmed.attempt(), queries),
                List.of(),
                indexFinder.drops(),
                notes,
                history);
    }

    /** The statements that take the most time go first, in case the search is cut short. */
    private Map<Statement, ProposalSearch> searches(Objective objective, SearchLog searchLog) {
        WhatIfScreen screen = new WhatIfScreen(sandbox, verifier, objective);
        return Maps.toMap(
                verifier.statements().stream()
                        .sorted(Comparator.comparing(statement -> -statement.weight() * objective.baseline(statement)))
                        .toList(),
                statement -> new ProposalSearch(statement, verifier, objective, goal, searchLog, screen));
    }

    private void search(
            String phase,
            Map<Statement, ProposalSearch> searches,
            Function<ProposalSearch, List<JudgedProposal>> turn,
            SetSelector selector) {
        Multiset<Name> awaited = HashMultiset.create();
        searches.keySet().forEach(statement -> awaited.addAll(verifier.usage().tables(statement)));
        int done = 0;
        for (Map.Entry<Statement, ProposalSearch> search : searches.entrySet()) {
            progress.report(phase, done++, searches.size(), search.getKey().name());
            turn.apply(search.getValue()).forEach(selector::add);
            Set<Name> tables = verifier.usage().tables(search.getKey());
            tables.forEach(awaited::remove);
            if (!awaited.containsAll(tables)) {
                // An index that no option uses is not needed once all statements on its table have been searched.
                Set<Change.Ddl> candidates = selector.candidates();
                verifier.release(index -> !candidates.contains(index)
                        && tables.contains(index.definition().table())
                        && !awaited.contains(index.definition().table()));
            }
        }
        progress.report("choosing", 0, 1, "merging indexes");
        selector.merge(goal::searchIsOver);
    }

    /** Says why the set fails {@code --min-gain}. Only proven changes would be advised, so only they count. */
    private Optional<String> shortfall(Confirmation confirmed, List<QueryReport> queries, Objective objective) {
        List<AdvisedChange> advice = AdvisedChange.of(confirmed.attempt(), queries);
        Findings doubted =
                UnprovenTimings.apply(new Findings(queries, advice, List.of(), List.of(), List.of()), sandbox);
        Proposal proven = AdvisedChange.proven(doubted.advice());
        Set<String> unproven = doubted.queries().stream()
                .filter(query -> query.outcome() == Outcome.UNPROVEN)
                .map(QueryReport::name)
                .collect(toImmutableSet());
        double gain =
                WorkloadScore.gain(confirmed, objective, statement -> !unproven.contains(statement.name()), proven);
        return proven.isEmpty() || gain >= goal.minGain()
                ? Optional.empty()
                : Optional.of("the best set lowers the score by " + FigureFormat.factor(gain)
                        + ", and --min-gain asks for " + FigureFormat.factor(goal.minGain()));
    }

    /** Confirms the best set. Barring can remove sound changes too, so the sets chosen earlier compete again. */
    private Confirmation confirm(
            SetSelector selector, List<Proposal> earlier, Objective objective, OutcomeExplainer explainer) {
        Confirmation best = confirm(selector, explainer);
        for (Proposal standing : earlier) {
            if (!selector.isOpen(standing)) {
                Confirmation rival = Confirmation.of(standing, verifier);
                best = rival.culprits().isEmpty()
                                && WorkloadScore.after(rival, objective) < WorkloadScore.after(best, objective)
                        ? rival
                        : best;
            }
        }
        return best;
    }

    /** Chooses and confirms until a set holds. Each failure bars a change, so this ends, at worst with none. */
    private Confirmation confirm(SetSelector selector, OutcomeExplainer explainer) {
        while (true) {
            progress.report("choosing", 0, 1, "");
            Proposal chosen = selector.choose();
            progress.report(
                    "confirming", 0, 1, FigureFormat.count(chosen.changes().size(), "change", "changes"));
            Confirmation confirmation = Confirmation.of(chosen, verifier);
            Set<Change> culprits = confirmation.culprits();
            if (culprits.isEmpty()) {
                return confirmation;
            }
            selector.bar(culprits);
            explainer.barred(culprits, confirmation);
        }
    }

    private long defaultBudget() {
        long tables = verifier.tables().stream().mapToLong(sandbox::totalBytes).sum();
        return Math.max(tables / 2, MIN_DEFAULT_BUDGET_BYTES);
    }
}
