package dev.sqlverdict.postgres.shape;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.generate.bulk.EquiJoin;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.postgres.copy.ExtendedStatistics;
import dev.sqlverdict.postgres.copy.SourceView;
import java.util.List;

/**
 * The sizes, distributions and plans that the shaped rung reads from a source. The only values in it are the literals
 * of the schema and the workload.
 *
 * @param plans those of the calls that could be planned on the source
 */
public record DataShape(
        List<TableShape> tables, List<EquiJoin> joins, List<SourcePlan> plans, ExtendedStatistics extended) {
    public static final DataShape NONE =
            new DataShape(List.of(), List.of(), List.of(), new ExtendedStatistics(List.of()));

    /**
     * How the source runs a call.
     *
     * @param statement with the call's values in it
     * @param steps the plan's shape, which has no constants or estimates
     */
    public record SourcePlan(String statement, String steps) {}

    /** Reads statistics and counts, and plans the calls without running them. It covers every table of the blueprint. */
    public static DataShape read(SourceView source, List<Call> calls) {
        return new ShapeReader(source).read(calls);
    }
}
