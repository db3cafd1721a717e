package dev.sqlverdict.postgres.shape;

import dev.sqlverdict.generate.bulk.Join;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.postgres.copy.ExtendedStatistics;
import java.util.List;

/**
 * What the shaped rung takes from a source beyond its structure. It holds no value but those of the schema and the workload.
 *
 * @param plans of the calls that could be planned on the source
 */
public record Shape(
        List<TableShape> tables, List<Join> joins, List<SourcePlan> plans, List<ExtendedStatistics.Stored> extended) {
    public static final Shape NONE = new Shape(List.of(), List.of(), List.of(), List.of());

    /**
     * How the source runs a call.
     *
     * @param statement with the call's values in it
     * @param steps the plan's shape, which has no constants or estimates
     */
    public record SourcePlan(String statement, String steps) {}
}
