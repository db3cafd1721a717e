package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.evidence.VerdictThresholds;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.verify.VerdictRules;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the best set among the accepted proposals.
 *
 * <p>The solver sees options one by one, but the planner sees all indexes at once. So each solution is measured as a
 * whole, and an index is taken out if another can serve in its place or if it slows a statement. These measurements
 * become new options for the next solution.
 */
final class SetSelector {
    private static final int ROUNDS = 4;
    private static final double REGRESSION_PENALTY = 1e6;

    private record Rated(StatementOption option, double worth, boolean slowed) {}

    /** A set of DDL, with each statement's best way to run under it. */
    private record State(Set<Change.Ddl> ddl, Map<Statement, Rated> statements, double worth) {}

    private final Verifier verifier;
    private final Objective objective;
    private final long budgetBytes;
    private final Map<Statement, Map<Proposal, StatementOption>> options = new LinkedHashMap<>();
    private final Map<Change.Ddl, List<Change.AddExtension>> extensions = new HashMap<>();
    private final Set<Change> barred = new HashSet<>();

    private @Nullable State incumbent;

    SetSelector(Verifier verifier, Objective objective, long budgetBytes) {
        this.verifier = verifier;
        this.objective = objective;
        this.budgetBytes = budgetBytes;
    }

    /** Turns the attempt into an option for each statement that it helps. */
    void add(JudgedProposal attempt) {
        attempt.proposal().all(Change.AddIndex.class).stream()
                .filter(Change.AddIndex::mayNeedExtension)
                .forEach(index -> extensions.putIfAbsent(index, attempt.whole().all(Change.AddExtension.class)));
        attempt.evidence().trials().stream()
                .map(trial -> verifier.statement(trial.statement()))
                .distinct()
                .filter(statement -> ProposalSearch.helps(attempt, statement))
                .forEach(statement -> offer(StatementOption.measure(statement, attempt.whole(), verifier)));
    }

    /** Merges indexes of the statements' best options, and adds the options that use the merged indexes. */
    void merge(BooleanSupplier stop) {
        List<StatementOption> best = options.values().stream()
                .map(rivals -> Collections.max(rivals.values(), Comparator.comparing(objective::of)))
                .toList();
        new IndexMerger(verifier, objective).variants(best, stop).forEach(this::offer);
    }

    void bar(Collection<? extends Change> changes) {
        barred.addAll(changes);
        incumbent = null;
    }

    /** Chooses a set, which is never worse than the last choice unless changes were barred since. */
    Proposal choose() {
        State best = incumbent == null ? state(Set.of()) : incumbent;
        Set<Set<Change.Ddl>> seen = new HashSet<>();
        Set<Change> harmful = new HashSet<>();
        for (int round = 0; round < ROUNDS; round++) {

            Set<Change.Ddl> solution = KnapsackSolver.choose(offered(harmful), objective, budgetBytes).stream()
                    .flatMap(option -> option.ddl().stream())
                    .collect(toImmutableSet());
            if (!seen.add(solution)) {
                break;
            }
            State trimmed = trim(state(solution), harmful);
            best = trimmed.worth() > best.worth() ? trimmed : best;
        }
        best = extended(best);
        incumbent = best;
        return withExtensions(best.statements().values().stream()
                .flatMap(rated -> rated.option().changes().changes().stream())
                .toList());
    }

    /** The statement's options that were measured, whether chosen or not. */
    Collection<StatementOption> options(Statement statement) {
        return options.getOrDefault(statement, Map.of()).values();
    }

    /** The DDL that any option uses. */
    Set<Change.Ddl> candidates() {
        return allOptions().flatMap(option -> option.ddl().stream()).collect(toImmutableSet());
    }

    private Stream<StatementOption> allOptions() {
        return options.values().stream().flatMap(each -> each.values().stream());
    }

    private List<StatementOption> offered(Set<Change> harmful) {
        return allOptions()
                .filter(option -> isOpen(option.changes()) && Collections.disjoint(harmful, option.ddl()))
                .toList();
    }

    private Proposal withExtensions(List<Change> changes) {
        Proposal chosen = new Proposal(changes);
        List<Change> needed = chosen.ddl().stream()
                .<Change>flatMap(change -> extensions.getOrDefault(change, List.of()).stream())
                .toList();
        return new Proposal(needed).with(changes);
    }

    /** Tries each promising option on top of the state, since an index that harmed another set may suit this one. */
    private State extended(State start) {
        State state = start;
        for (StatementOption option : offered(Set.of()).stream()
                .sorted(Comparator.comparing(each -> -addedWorth(start, each)))
                .takeWhile(each -> addedWorth(start, each) > 0)
                .toList()) {
            Set<Change.Ddl> ddl =
                    Sets.union(state.ddl(), ImmutableSet.copyOf(option.ddl())).immutableCopy();
            Set<Change.Ddl> added = Sets.difference(ddl, state.ddl()).immutableCopy();
            if (!added.isEmpty() && addedWorth(state, option) > 0 && objective.bytes(ddl) <= budgetBytes) {
                Map<Statement, Rated> statements = new LinkedHashMap<>(state.statements());
                statements.replaceAll((statement, rated) ->
                        added.stream().anyMatch(change -> verifier.usage().touches(change, statement))
                                ? measureBest(statement, ddl)
                                : rated);
                State larger = state(ddl, statements);
                state = larger.worth() > state.worth() ? larger : state;
            }
        }
        return state.ddl().equals(start.ddl()) ? start : trim(state, new HashSet<>());
    }

    /** What the option would add to the state's worth, if it changed no other statement. */
    private double addedWorth(State state, StatementOption option) {
        return objective.of(option)
                - requireNonNull(state.statements().get(option.statement())).worth()
                - objective.price(
                        Collections2.filter(option.ddl(), change -> !state.ddl().contains(change)));
    }

    private State trim(State start, Set<Change> harmful) {
        Map<Change.Ddl, Double> without =
                Maps.toMap(start.ddl(), change -> remove(start, change).worth());
        State state = start;
        for (Change.Ddl change : start.ddl().stream()
                .sorted(Comparator.comparing(each -> -requireNonNull(without.get(each))))
                .toList()) {
            State smaller = remove(state, change);
            if (smaller.worth() - state.worth() > REGRESSION_PENALTY / 2) {
                harmful.add(change);
            }
            state = smaller.worth() > state.worth() ? smaller : state;
        }
        return state;
    }

    private State state(Set<Change.Ddl> ddl) {
        return state(ddl, Maps.toMap(verifier.statements(), statement -> measureBest(statement, ddl)));
    }

    private Rated measureBest(Statement statement, Set<Change.Ddl> ddl) {
        Rated rated = measureBest(statement, ddl, Proposal.NONE, objective.baseline(statement) * 2);
        // One slow run may be noise, and would cost an index its place.
        if (!rated.slowed() || harms(ddl, statement)) {
            return rated;
        }
        return new Rated(
                new StatementOption(statement, Proposal.NONE, rated.option().ddl(), objective.baseline(statement)),
                0,
                false);
    }

    private boolean harms(Set<Change.Ddl> ddl, Statement statement) {
        try {
            return verifier.slows(Proposal.NONE.with(ddl), statement);
        } catch (StatementFailure failure) {
            return true;
        }
    }

    private State remove(State state, Change.Ddl change) {
        Set<Change.Ddl> rest = Sets.difference(state.ddl(), Set.of(change)).immutableCopy();
        Map<Statement, Rated> statements = new LinkedHashMap<>(state.statements());
        boolean mends = statements.values().stream()
                .anyMatch(rated -> rated.slowed() && rated.option().ddl().contains(change));
        // Unless it ends a regression, a removal fails once a statement slows by more than the index costs.
        double tolerable = mends
                ? Double.POSITIVE_INFINITY
                : Math.exp(objective.price(change)) * VerdictThresholds.FIXED.slowDown();
        statements.replaceAll((statement, rated) -> rated.option().ddl().contains(change)
                ? measureBest(
                        statement,
                        rest,
                        rated.option().local(),
                        Math.min(rated.option().millis() * tolerable, objective.baseline(statement) * 2))
                : rated);
        return state(rest, statements);
    }

    private State state(Set<Change.Ddl> ddl, Map<Statement, Rated> statements) {
        double gain = statements.values().stream().mapToDouble(Rated::worth).sum();
        return new State(ddl, statements, gain - objective.price(ddl));
    }

    /** Measures each way to run the statement, the most promising first, and stops a run once it has lost. */
    private Rated measureBest(Statement statement, Set<Change.Ddl> ddl, Proposal current, double patienceMillis) {
        List<Proposal> ways = Stream.concat(
                        options(statement).stream()
                                .filter(option -> isOpen(option.changes()) && ddl.containsAll(option.ddl()))
                                .sorted(Comparator.comparing(option -> -objective.of(option)))
                                .map(StatementOption::local),
                        Stream.of(current, Proposal.NONE))
                .distinct()
                .toList();
        Rated best = measureBest(statement, ways.get(0).with(ddl), patienceMillis);
        for (Proposal local : ways.subList(1, ways.size())) {
            Rated next = measureBest(
                    statement,
                    local.with(ddl),
                    Math.min(patienceMillis, best.option().millis() * 2));
            best = next.worth() > best.worth() ? next : best;
        }
        return best;
    }

    private Rated measureBest(Statement statement, Proposal changes, double patienceMillis) {
        StatementTiming timing;
        try {
            timing = verifier.measure(statement, changes, Duration.ofMillis((long) patienceMillis + 5));
        } catch (StatementFailure failure) {
            // Changes that each work alone can together lead to a plan that raises an error.
            Proposal local = Proposal.NONE.with(changes.local(statement.name()));
            return new Rated(
                    new StatementOption(statement, local, changes.ddl(), patienceMillis), -REGRESSION_PENALTY, true);
        }
        StatementOption option = StatementOption.of(statement, changes, timing, verifier);
        double baseline = objective.baseline(statement);
        if (option.changes().isEmpty()) {
            return new Rated(new StatementOption(statement, Proposal.NONE, List.of(), baseline), 0, false);
        }
        // A run that was stopped may be any amount slower.
        if (timing.timedOut() || VerdictRules.isLoss(baseline, timing.cost())) {
            return new Rated(option, -REGRESSION_PENALTY, true);
        }
        offer(option);
        return new Rated(option, objective.of(option), false);
    }

    private void offer(StatementOption option) {
        options.computeIfAbsent(option.statement(), first -> new LinkedHashMap<>())
                .put(option.changes(), option);
    }

    /** Whether none of the changes is barred. */
    boolean isOpen(Proposal changes) {
        return Collections.disjoint(barred, changes.changes());
    }
}
