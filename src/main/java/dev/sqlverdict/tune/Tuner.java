package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.evidence.Attempt;
import dev.sqlverdict.evidence.Figures;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.report.Advice;
import dev.sqlverdict.report.Course;
import dev.sqlverdict.report.Findings;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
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

    private final Copy copy;
    private final Verifier verifier;
    private final List<Proposer> proposers;
    private final Goal goal;
    private final Progress progress;

    /** The proposers take their turns in order, all rules together. Rules that come later get only the statements that nothing has helped. */
    public Tuner(Copy copy, Verifier verifier, List<Proposer> proposers, Goal goal, Progress progress) {
        this.copy = copy;
        this.verifier = verifier;
        this.proposers = proposers;
        this.goal = goal;
        this.progress = progress;
    }

    public Findings tune() {
        ToDoubleFunction<Statement> baseline =
                statement -> verifier.measure(statement, Proposal.NONE).cost();
        ToLongFunction<Change.Ddl> size = change -> copy.build(change).bytes();
        Worth worth = new Worth(verifier.statements(), baseline, copy::totalBytes, size, goal.budgetBytes() != null);
        long budget = goal.budgetBytes() == null ? defaultBudget() : goal.budgetBytes();
        Chronicle chronicle = new Chronicle(new Score(verifier, worth));
        Selection selection = new Selection(verifier, worth, budget);
        Map<Statement, Search> searches = searches(worth, chronicle);

        List<Proposer> rules = proposers.stream()
                .filter(proposer -> proposer.attempts().isEmpty())
                .toList();
        List<Proposal> beforeAsking = new ArrayList<>();
        for (Proposer proposer : proposers) {
            if (proposer.attempts().isPresent()) {
                // The set chosen here stays until a better one is found, so asking cannot worsen the advice.
                Proposal standing = selection.choose();
                beforeAsking.add(standing);
                List<Change.AddIndex> chosen = standing.all(Change.AddIndex.class);
                search("asking " + proposer.name(), searches, search -> search.consult(proposer, chosen), selection);
            } else if (proposer.equals(rules.get(0))) {
                search("trying", searches, search -> search.explore(rules), selection);
            }
        }
        List<String> notes = new ArrayList<>(goal.tables().unmatched(verifier.tables()));
        if (goal.searchIsOver()) {
            notes.add("the search was cut short, so more may be gained");
        }

        Explanation explanation = new Explanation(verifier, selection, worth, budget);
        Function<Confirmation, List<QueryReport>> explained = set -> verifier.statements().stream()
                .map(statement -> explanation.of(
                        Subjects.of(statement, Proposal.NONE, verifier),
                        proposers,
                        requireNonNull(searches.get(statement)).result(),
                        set))
                .toList();
        Confirmation best = confirm(selection, beforeAsking, worth, explanation);
        Optional<String> shortfall =
                goal.minGain() > 1 ? shortfall(best, explained.apply(best), worth) : Optional.empty();
        shortfall.ifPresent(reason -> {
            notes.add("nothing is advised: " + reason);
            explanation.withheld(reason);
        });
        Confirmation confirmed = shortfall.isPresent() ? Confirmation.of(Proposal.NONE, verifier) : best;
        Proposal advice = confirmed.attempt().proposal();
        List<QueryReport> queries = explained.apply(confirmed);
        Housekeeping housekeeping = new Housekeeping(verifier, copy.catalog(), copy.activity(), advice, goal.tables());
        notes.addAll(housekeeping.notes());
        Course course = chronicle.course(proposers, queries, advice, Score.after(confirmed, worth));
        return new Findings(
                queries, Advice.of(confirmed.attempt(), queries), List.of(), housekeeping.drops(), notes, course);
    }

    /** The statements that take the most time go first, in case the search is cut short. */
    private Map<Statement, Search> searches(Worth worth, Chronicle chronicle) {
        Screen screen = new Screen(copy, verifier, worth);
        return Maps.toMap(
                verifier.statements().stream()
                        .sorted(Comparator.comparing(statement -> -statement.weight() * worth.baseline(statement)))
                        .toList(),
                statement -> new Search(statement, verifier, worth, goal, chronicle, screen));
    }

    private void search(
            String phase, Map<Statement, Search> searches, Function<Search, List<Attempt>> turn, Selection selection) {
        Multiset<Name> awaited = HashMultiset.create();
        searches.keySet().forEach(statement -> awaited.addAll(verifier.usage().tables(statement)));
        int done = 0;
        for (Map.Entry<Statement, Search> search : searches.entrySet()) {
            progress.report(phase, done++, searches.size(), search.getKey().name());
            turn.apply(search.getValue()).forEach(selection::add);
            Set<Name> tables = verifier.usage().tables(search.getKey());
            tables.forEach(awaited::remove);
            if (!awaited.containsAll(tables)) {
                // An index that no option uses is not needed once all statements on its table have been searched.
                Set<Change.Ddl> candidates = selection.candidates();
                verifier.release(index -> !candidates.contains(index)
                        && tables.contains(index.definition().table())
                        && !awaited.contains(index.definition().table()));
            }
        }
        progress.report("choosing", 0, 1, "merging indexes");
        selection.merge(goal::searchIsOver);
    }

    /** Says why the set fails {@code --min-gain}. Only proven changes would be advised, so only they count. */
    private Optional<String> shortfall(Confirmation confirmed, List<QueryReport> queries, Worth worth) {
        List<Advice> advice = Advice.of(confirmed.attempt(), queries);
        Findings doubted = Doubts.apply(new Findings(queries, advice, List.of(), List.of(), List.of()), copy);
        Proposal proven = Advice.proven(doubted.advice());
        Set<String> unproven = doubted.queries().stream()
                .filter(query -> query.outcome() == Outcome.UNPROVEN)
                .map(QueryReport::name)
                .collect(toImmutableSet());
        double gain = Score.gain(confirmed, worth, statement -> !unproven.contains(statement.name()), proven);
        return proven.isEmpty() || gain >= goal.minGain()
                ? Optional.empty()
                : Optional.of("the best set lowers the score by " + Figures.factor(gain) + ", and --min-gain asks for "
                        + Figures.factor(goal.minGain()));
    }

    /** Confirms the best set. Barring can remove sound changes too, so the sets chosen earlier compete again. */
    private Confirmation confirm(Selection selection, List<Proposal> earlier, Worth worth, Explanation explanation) {
        Confirmation best = confirm(selection, explanation);
        for (Proposal standing : earlier) {
            if (!selection.isOpen(standing)) {
                Confirmation rival = Confirmation.of(standing, verifier);
                best = rival.culprits().isEmpty() && Score.after(rival, worth) < Score.after(best, worth)
                        ? rival
                        : best;
            }
        }
        return best;
    }

    /** Chooses and confirms until a set holds. Each failure bars a change, so this ends, at worst with none. */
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
        long tables = verifier.tables().stream().mapToLong(copy::totalBytes).sum();
        return Math.max(tables / 2, MIN_DEFAULT_BUDGET_BYTES);
    }
}
