package dev.sqlverdict.generate.bulk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a table one of the workload's conditions selects.
 *
 * @param condition SQL in which the table's columns stand unqualified
 * @param share {@link #UNKNOWN} if it only has to select something
 * @param equality set if it only compares a column with constants
 */
public record Selectivity(
        String condition, double share, @Nullable Equality equality) {
    public static final double UNKNOWN = -1;

    public record Equality(String column, List<String> constants) {}

    public Selectivity withShare(double other) {
        return new Selectivity(condition, other, equality);
    }
}
