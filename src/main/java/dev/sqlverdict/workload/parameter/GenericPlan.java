package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.workload.Variation;
import java.util.List;
import java.util.stream.Stream;

/** The same values under the plan that a prepared statement keeps for all of them. */
public record GenericPlan(List<Change.Setting> settings) implements Variation {
    @Override
    public String label() {
        return "the generic plan";
    }

    /** A proposal's own settings come later, and so win. */
    @Override
    public Call apply(Call call) {
        return new Call(
                call.sql(),
                call.values(),
                Stream.concat(settings.stream(), call.settings().stream()).toList());
    }
}
