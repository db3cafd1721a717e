package dev.sqlverdict.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.sqlverdict.app.OpenTask;
import dev.sqlverdict.app.SandboxLocation;
import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.WhatIfPlanner;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Compares the what-if plan with the plan under really built indexes, for each proposal of the rules, also on top of
 * their rewrites.
 *
 * <p>Arguments: URL QUERIES.sql [NAME...].
 */
public final class ScreeningBenchmark {
    private static final Duration TIMEOUT = Duration.ofSeconds(2);

    private final Sandbox sandbox;
    private final Verifier verifier;
    private final List<Proposer> rules;
    private final Multiset<String> counts = TreeMultiset.create();
    private final Map<Change.AddIndex, Boolean> needed = new HashMap<>();
    private final Stopwatch screening = Stopwatch.createUnstarted();

    private ScreeningBenchmark(OpenTask task) {
        sandbox = task.copy();
        verifier = task.verifier();
        rules = task.rules();
    }

    public static void main(String[] arguments) {
        List<String> names = Arrays.asList(arguments).subList(2, arguments.length);
        Workload workload = QueryFile.parse(TextFile.read(Path.of(arguments[1])));
        Target target =
                new Target(arguments[0], Rung.REAL, 1, SandboxLocation.local(null), null, TIMEOUT, System.getenv());
        try (OpenTask task = new SqlVerdict(target, Progress.SILENT).open("bench", workload, List.of())) {
            ScreeningBenchmark benchmark = new ScreeningBenchmark(task);
            task.verifier().statements().stream()
                    .filter(statement -> names.isEmpty() || names.contains(statement.name()))
                    .forEach(statement -> benchmark.explore(statement, Proposal.NONE));
            benchmark.print();
        }
    }

    private void explore(Statement statement, Proposal base) {
        Statement text = new Statement(
                statement.name(), statement.calls(base).get(0).sql(), statement.line(), 1, statement.samples());
        TuningSubject subject = new TuningSubject(text, verifier.profile(statement, base), sandbox.catalog());
        for (Proposal proposal :
                rules.stream().flatMap(rule -> rule.propose(subject).stream()).toList()) {
            try {
                if (proposal.rewrite(statement.name()).isEmpty()) {
                    compare(statement, base.with(proposal.changes()));
                } else if (base.isEmpty()) {
                    verifier.build(proposal);
                    explore(statement, proposal);
                }
            } catch (Refusal | StatementFailure faulty) {
                counts.add("faulty proposals");
            }
        }
    }

    private void compare(Statement statement, Proposal proposal) {
        List<Change.AddIndex> indexes = proposal.all(Change.AddIndex.class);
        if (indexes.isEmpty()) {
            return;
        }
        Call call = statement.calls(proposal).get(0);
        verifier.build(proposal);
        screening.start();
        Optional<WhatIfPlanner.WhatIfPlan> forecast =
                sandbox.whatIfPlanner().plan(call, proposal.without(indexes).ddl(), indexes);
        screening.stop();
        sandbox.stage().putInForce(proposal.ddl());
        Plan plan = sandbox.runner().plan(call);
        for (Change.AddIndex index : indexes) {
            boolean used = verifier.usage().uses(plan, index);
            boolean skipped =
                    forecast.filter(each -> each.unused().contains(index)).isPresent();
            needed.merge(index, !skipped, Boolean::logicalOr);
            counts.add((used ? "used" : "unused") + ", foreseen as "
                    + (forecast.isEmpty() ? "unknown" : skipped ? "unused" : "used"));
            forecast.map(each -> each.bytes().get(index))
                    .ifPresent(bytes -> count(
                            "size",
                            bytes.doubleValue(),
                            (double) sandbox.stage().build(index).bytes(),
                            index.label()));
            if (used && skipped) {
                System.out.printf(
                        "LOST %s %s%n  built: %.0f %s%n  foreseen: %.0f %s%n",
                        statement.name(),
                        index.label(),
                        plan.cost(),
                        plan.indexes(),
                        forecast.get().plan().cost(),
                        forecast.get().plan().indexes());
            }
        }
        forecast.ifPresent(each -> count("cost", each.plan().cost(), plan.cost(), statement.name()));
    }

    private void count(String what, double foreseen, double real, String of) {
        boolean near = Math.abs(Math.log(foreseen / real)) < Math.log(1.25);
        counts.add(what + (near ? " within" : " beyond") + " 1.25x");
        if (!near) {
            System.out.printf("%s %.0f for %.0f: %s%n", what, foreseen, real, of);
        }
    }

    private void print() {
        Set<Change.AddIndex> spared =
                Maps.filterValues(needed, wanted -> !wanted).keySet();
        System.out.printf(
                "%s%n%d of %d builds spared, %.0f of %.0f ms; screening took %s%n",
                counts, spared.size(), needed.size(), millis(spared), millis(needed.keySet()), screening);
    }

    private double millis(Set<Change.AddIndex> indexes) {
        return indexes.stream()
                .mapToDouble(index -> sandbox.stage().build(index).millis())
                .sum();
    }
}
