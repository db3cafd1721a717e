package dev.sqlverdict.verify;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import com.google.common.collect.Maps;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Attempt;
import dev.sqlverdict.evidence.Build;
import dev.sqlverdict.evidence.Comparison;
import dev.sqlverdict.evidence.Evidence;
import dev.sqlverdict.evidence.Measurement;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.evidence.Timing;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.verify.result.ResultComparer;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Variation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gathers the evidence on proposals for one workload in one copy. It never trusts a proposal, and never asks who made it. */
public final class Verifier {
    /** How long a call with values of our own choosing may run, beyond twice the user's call. */
    private static final Duration DRAWN_PATIENCE = Duration.ofMillis(500);

    private record Pairing(Execution before, Execution after) {}

    private final Copy copy;
    private final Refuter refuter;
    private final Function<Statement, List<Variation>> variations;
    private final Duration timeout;
    private final Executions executions;
    private final ResultChecks results;
    private final Map<String, Statement> statements = new LinkedHashMap<>();
    private final Set<Change> allowed = new HashSet<>();
    private final Map<Pairing, Trial> trialsForGain = new HashMap<>();
    private final Map<Pairing, Trial> trialsAgainstLoss = new HashMap<>();
    private final Map<Change.Rewrite, Comparison> searches = new HashMap<>();

    public Verifier(
            Copy copy,
            ResultComparer comparer,
            Refuter refuter,
            Function<Statement, List<Variation>> variations,
            Duration timeout) {
        this.copy = copy;
        this.refuter = refuter;
        this.variations = variations;
        this.timeout = timeout;
        this.executions = new Executions(copy);
        this.results = new ResultChecks(comparer, timeout);
    }

    /**
     * Takes the statement's baseline and makes it part of the workload.
     *
     * @throws Failure if it cannot be run
     */
    public void admit(Statement statement) {
        for (Call call : statement.calls(Proposal.NONE)) {
            Execution execution = executions.of(call, Proposal.NONE);
            if (execution.profile(timeout)) {
                results.expected(execution);
            }
        }
        statements.put(statement.name(), statement);
    }

    public List<Statement> statements() {
        return List.copyOf(statements.values());
    }

    public Catalog catalog() {
        return copy.catalog();
    }

    /** Has the guard check the proposal, and builds its DDL. Throws {@link Refusal} or {@link StatementFailure}. */
    public Map<Change.Ddl, Build> build(Proposal proposal) {
        for (Change change : proposal.changes()) {
            if (!allowed.contains(change)) {
                copy.guard().check(change);
                allowed.add(change);
            }
        }
        return Maps.toMap(proposal.ddl(), copy.stage()::build);
    }

    /** How each sample runs under built changes, from earlier runs where there are any. */
    public Timing measure(Statement statement, Proposal proposal) {
        return measure(statement, proposal, timeout);
    }

    public Timing measure(Statement statement, Proposal proposal, Duration limit) {
        Duration least = Comparators.min(limit, timeout);
        return new Timing(statement.calls(proposal).stream()
                .map(call -> executions.of(call, proposal).measured(least))
                .toList());
    }

    /** Each sample's plan under built changes, with its true row counts unless it has timed out. */
    public List<Profile> profile(Statement statement, Proposal proposal) {
        return statement.calls(proposal).stream()
                .map(call -> executions.of(call, proposal).knownProfile(timeout))
                .toList();
    }

    /** The top-most tables that the workload reads. */
    public Set<Name> tables() {
        return statements.values().stream()
                .flatMap(statement ->
                        executions.tables(statement.calls(Proposal.NONE).get(0)).stream())
                .collect(toImmutableSet());
    }

    /** Whether the change is to a table that the statement reads. */
    public boolean touches(Change.Ddl change, Statement statement) {
        return statement.calls(Proposal.NONE).stream().anyMatch(call -> executions.touches(change, call));
    }

    /** How built changes alter the statement, measured just enough to see a regression. Empty if they leave it alone. */
    public List<Trial> screen(Statement statement, Proposal base, Proposal whole) {
        return trials(
                statement,
                base,
                whole,
                (pairing, contest) -> trialsAgainstLoss.computeIfAbsent(pairing, unknown -> contest.againstLoss()));
    }

    /** Judges a proposal that was made for one statement. Once it has failed that one, no more is measured. */
    public Attempt judgeFor(Statement target, Proposal base, Proposal proposal) {
        return attempt(base, proposal, (whole, evidence) -> {
            if (evidence.unused().isEmpty()) {
                evidence.trials().addAll(forGain(target, base, whole, false));
            }
            if (VerdictRules.judge(evidence).accepted()) {
                searchWitnesses(proposal, evidence);
            }
            if (VerdictRules.judge(evidence).accepted()) {
                statements.values().stream()
                        .filter(other -> !other.equals(target))
                        .forEach(other -> evidence.trials().addAll(screen(other, base, whole)));
            }
        });
    }

    /**
     * Judges a proposal on the whole workload, with common, typical and rare values too.
     *
     * @param afresh whether to set aside the times of earlier attempts
     */
    public Attempt judge(Proposal base, Proposal proposal, boolean afresh) {
        return attempt(base, proposal, (whole, evidence) -> {
            searchWitnesses(proposal, evidence);
            for (Statement statement : statements.values()) {
                evidence.trials().addAll(forGain(statement, base, whole, afresh));
                evidence.trials().addAll(drawn(statement, base, whole));
            }
        });
    }

    private Attempt attempt(Proposal base, Proposal proposal, BiConsumer<Proposal, Evidence> gather) {
        Evidence evidence = evidence(base.with(proposal.changes()), proposal, gather);
        return new Attempt(base, proposal, evidence, VerdictRules.judge(evidence));
    }

    private Evidence evidence(Proposal whole, Proposal proposal, BiConsumer<Proposal, Evidence> gather) {
        try {
            Map<Change.Ddl, Build> builds = build(proposal);
            boolean needsGain = proposal.all(Change.DropIndex.class).size()
                    < proposal.changes().size();
            Evidence evidence = new Evidence(
                    null, null, builds, unused(whole, proposal), new ArrayList<>(), new LinkedHashMap<>(), needsGain);
            gather.accept(whole, evidence);
            return evidence;
        } catch (Refusal refusal) {
            return Evidence.refused(refusal.getMessage());
        } catch (StatementFailure failure) {
            return Evidence.failed(failure.getMessage());
        }
    }

    private List<Change.AddIndex> unused(Proposal whole, Proposal proposal) {
        List<Change.AddIndex> unused = new ArrayList<>(proposal.all(Change.AddIndex.class));
        List<Execution> hiding = new ArrayList<>();
        for (Call call : statements.values().stream()
                .flatMap(statement -> statement.calls(whole).stream())
                .toList()) {
            if (unused.stream().anyMatch(index -> executions.touches(index, call))) {
                Execution execution = executions.of(call, whole);
                unused.removeIf(index -> uses(execution.plan(), index));
                if (executions.hidesWork(call)) {
                    hiding.add(execution);
                }
            }
        }
        if (!unused.isEmpty() && !hiding.isEmpty()) {
            copy.stage().show(whole.ddl());
            unused.removeAll(copy.stage().scannedBy(() -> hiding.forEach(execution -> execution.time(timeout))));
        }
        return unused;
    }

    /** The changes to the database that the statement's measured plans rest on. */
    public List<Change.Ddl> needed(Statement statement, Proposal proposal) {
        List<Call> calls = statement.calls(proposal);
        return proposal.ddl().stream()
                .filter(change -> calls.stream()
                        .anyMatch(call -> executions.touches(change, call)
                                && (executions.hidesWork(call)
                                        || (change instanceof Change.AddIndex index
                                                ? uses(
                                                        executions
                                                                .of(call, proposal)
                                                                .plan(),
                                                        index)
                                                : executions.of(call, proposal)
                                                        != executions.of(call, proposal.without(List.of(change)))))))
                .toList();
    }

    /** Whether the plan reads the built index. */
    public boolean uses(Plan plan, Change.AddIndex index) {
        return !Collections.disjoint(plan.indexes(), copy.stage().names(index));
    }

    private void searchWitnesses(Proposal proposal, Evidence evidence) {
        for (Change.Rewrite rewrite : proposal.all(Change.Rewrite.class)) {
            Call original = requireNonNull(statements.get(rewrite.statement()))
                    .calls(Proposal.NONE)
                    .get(0);
            if (!original.sql().equals(rewrite.sql())) {
                evidence.witnesses()
                        .put(
                                rewrite.statement(),
                                searches.computeIfAbsent(
                                        rewrite,
                                        unknown -> refuter.compare(original, original.withSql(rewrite.sql()))));
            }
        }
    }

    private List<Trial> forGain(Statement statement, Proposal base, Proposal whole, boolean afresh) {
        return trials(statement, base, whole, (pairing, contest) -> {
            Trial trial = trialsForGain.compute(
                    pairing, (same, known) -> known == null || afresh ? contest.forGain(afresh) : known);
            return trial.after().timedOut() ? trial : trial.with(comparison(statement, pairing.after(), whole));
        });
    }

    private @Nullable Comparison comparison(Statement statement, Execution after, Proposal whole) {
        Call original = new Call(statement.sql(), after.call().values(), List.of());
        return results.compare(executions.of(original, Proposal.NONE), after, () -> executions.of(original, whole))
                .orElse(null);
    }

    private List<Trial> trials(
            Statement statement, Proposal base, Proposal whole, BiFunction<Pairing, Contest, Trial> measure) {
        List<Trial> trials = new ArrayList<>();
        double weight = statement.weight() / statement.samples().size();
        for (Map<String, String> values : statement.samples()) {
            Pairing pairing = new Pairing(
                    executions.of(statement.call(values, base), base),
                    executions.of(statement.call(values, whole), whole));
            if (pairing.before() != pairing.after()) {
                BiFunction<Measurement, Measurement, Trial> trial = (before, after) ->
                        new Trial(statement.name(), weight, Variation.inWords(values), false, before, after, null);
                Trial measured = measure.apply(pairing, new Contest(pairing.before(), pairing.after(), trial, timeout));
                // Another statement with the same text may have been measured first.
                trials.add(trial.apply(measured.before(), measured.after()).with(measured.comparison()));
            }
        }
        return trials;
    }

    private List<Trial> drawn(Statement statement, Proposal base, Proposal whole) {
        List<Change> added = whole.without(base.changes()).changes();
        if (added.stream()
                .noneMatch(change -> change instanceof Change.Ddl ddl
                        ? touches(ddl, statement)
                        : whole.local(statement.name()).contains(change))) {
            return List.of();
        }
        Map<String, String> values = statement.samples().get(0);
        Duration patience =
                DRAWN_PATIENCE.plusMillis(2 * (long) measure(statement, whole).millis());
        List<Trial> trials = new ArrayList<>();
        for (Variation variation : variations.apply(statement)) {
            try {
                Execution before = executions.of(variation.apply(statement.call(values, base)), base);
                Execution after = executions.of(variation.apply(statement.call(values, whole)), whole);
                if (before != after) {
                    Contest contest = new Contest(
                            before,
                            after,
                            (first, second) ->
                                    new Trial(statement.name(), 0, variation.label(), true, first, second, null),
                            timeout);
                    trials.add(trialsAgainstLoss.computeIfAbsent(
                            new Pairing(before, after), unknown -> contest.againstLossWithin(patience)));
                }
            } catch (StatementFailure unsuitable) {
                // A value of our own choosing that the statement cannot take says nothing about the proposal.
            }
        }
        return trials;
    }
}
