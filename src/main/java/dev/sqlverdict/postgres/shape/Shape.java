package dev.sqlverdict.postgres.shape;

import com.google.common.collect.Maps;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.generate.bulk.Join;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.postgres.copy.ExtendedStatistics;
import dev.sqlverdict.postgres.copy.Original;
import dev.sqlverdict.sql.Placeholders;
import java.util.List;

/**
 * What the shaped rung takes from a source beyond its structure. It holds no value but those of the schema and the workload.
 *
 * @param plans of the calls that could be planned on the source
 */
public record Shape(List<TableShape> tables, List<Join> joins, List<SourcePlan> plans, ExtendedStatistics extended) {
    public static final Shape NONE = new Shape(List.of(), List.of(), List.of(), new ExtendedStatistics(List.of()));

    /**
     * How the source runs a call.
     *
     * @param statement with the call's values in it
     * @param steps the plan's shape, which has no constants or estimates
     */
    public record SourcePlan(String statement, String steps) {}

    /** Reads statistics and counts, and plans the calls without running them. It covers every table of the blueprint. */
    public static Shape read(Original source, List<Call> calls) {
        return new ShapeReader(source).read(calls);
    }

    static String statement(Call call) {
        return Placeholders.fill(
                call.sql(),
                Maps.transformValues(call.values(), value -> value.startsWith("-") ? "(" + value + ")" : " " + value));
    }
}
