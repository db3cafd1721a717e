package dev.sqlverdict.verify;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Name;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds how a call runs under a set of changes. Sets that lead to the same plan share one execution, so nothing is measured twice. */
final class Executions {
    private record Planned(Call call, Set<Change.Ddl> changes) {}

    private record Shaped(Call call, String shape) {}

    /**
     * The tables that a call reads, with partitions replaced by their roots. If it is hidden, the call has routines or
     * steps whose work no plan shows, and may read any table.
     */
    private record Reach(Set<Name> tables, boolean hidden) {}

    private final Copy copy;
    private final Map<Planned, Execution> byChanges = new HashMap<>();
    private final Map<Shaped, Execution> byShape = new HashMap<>();
    private final Map<Call, Reach> reaches = new HashMap<>();

    Executions(Copy copy) {
        this.copy = copy;
    }

    Execution of(Call plain, Proposal proposal) {
        Call call = plain.withReplacements(proposal.reachedBy(plain.sql()));
        Reach reach = reach(call);
        Set<Change.Ddl> relevant =
                proposal.ddl().stream().filter(change -> touches(change, reach)).collect(toImmutableSet());
        return planned(call, relevant, reach.hidden());
    }

    boolean touches(Change.Ddl change, Call call) {
        return change instanceof Change.Replacement replacement
                ? replacement.isReachedBy(call.sql())
                : touches(change, reach(call));
    }

    Set<Name> tables(Call call) {
        return reach(call).hidden()
                ? copy.catalog().tables().keySet()
                : reach(call).tables();
    }

    boolean hidesWork(Call call) {
        return reach(call).hidden();
    }

    private boolean touches(Change.Ddl change, Reach reach) {
        return change.target()
                .filter(table -> reach.hidden() || reach.tables().contains(root(table)))
                .isPresent();
    }

    private Reach reach(Call call) {
        return reaches.computeIfAbsent(call, unknown -> {
            Plan plan = planned(call, Set.of(), false).plan();
            Set<Name> tables = plan.root()
                    .steps()
                    .map(Plan.Step::table)
                    .filter(Objects::nonNull)
                    .map(this::root)
                    .collect(toImmutableSet());
            return new Reach(tables, copy.callsRoutine(plan) || Steps.isScript(call.sql()));
        });
    }

    private Execution planned(Call call, Set<Change.Ddl> changes, boolean hidden) {
        return byChanges.computeIfAbsent(new Planned(call, changes), unknown -> {
            copy.stage().show(changes);
            Execution execution =
                    new Execution(copy, call, changes, copy.runner().plan(call));
            return hidden
                    ? execution
                    : byShape.computeIfAbsent(new Shaped(call, execution.plan().shape()), first -> execution);
        });
    }

    Name root(Name table) {
        return copy.catalog().rootName(table);
    }
}
