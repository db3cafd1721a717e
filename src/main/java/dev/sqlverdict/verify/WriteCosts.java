package dev.sqlverdict.verify;

import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.evidence.Trial;
import dev.sqlverdict.evidence.WriteBalance;
import dev.sqlverdict.evidence.WriteCost;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Weighs what a new index costs the source's writes against what it saves the workload. */
final class WriteCosts {
    private final Sandbox sandbox;
    private final IndexUsage usage;
    private final Map<Change.AddIndex, Optional<WriteCost>> costs = new HashMap<>();

    WriteCosts(Sandbox sandbox, IndexUsage usage) {
        this.sandbox = sandbox;
        this.usage = usage;
    }

    /** Returns empty where no write can be tried, as on an empty table. */
    Optional<WriteBalance> weigh(
            Change.AddIndex index, Proposal whole, Map<Statement, StatementTiming> baselines, List<Trial> trials) {
        Name table = index.definition().table();
        ActivityCounters.OfTable counters =
                sandbox.activity().tables().getOrDefault(table, new ActivityCounters.OfTable(0, 0, 0, 0, 0, 0, 0));
        List<WriteBalance.Use> uses = new ArrayList<>();
        baselines.forEach((statement, baseline) -> {
            double saved = !usage.needed(statement, whole).contains(index)
                    ? 0
                    : trials.stream()
                            .filter(trial -> trial.statement().equals(statement.name()) && !trial.drawn())
                            .mapToDouble(trial ->
                                    trial.savedMillis() / statement.samples().size())
                            .sum();
            Node parsed = statement.parsed(sandbox.catalog().dialect()).root();
            Plan plan = baseline.samples().get(0).plan();
            uses.add(WriteBalance.Use.of(parsed, statement.weight(), saved, plan, table, sandbox.catalog()));
        });
        return costs.computeIfAbsent(index, this::measure)
                .map(cost -> sandbox.activity().replica()
                        ? WriteBalance.weighUncounted(
                                cost,
                                counters,
                                uses,
                                sandbox.catalog().table(table).orElseThrow().rows())
                        : WriteBalance.weigh(cost, counters, uses));
    }

    private Optional<WriteCost> measure(Change.AddIndex index) {
        try {
            return Optional.of(sandbox.writeMeter().measure(index));
        } catch (StatementFailure rejected) {
            return Optional.empty();
        }
    }
}
