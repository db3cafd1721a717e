package dev.sqlverdict.catalog;

import java.util.List;

/**
 * What the planner knows of a column. Values are in the engine's text form.
 *
 * @param distinct the number of distinct values that are not NULL
 * @param correlation from -1 to 1, between the order of the values and of the rows on disk
 * @param common the most common values, the most common first
 * @param bounds values that cut the others into groups of equal size, in order
 */
public record ColumnStatistics(
        double nullShare,
        double distinct,
        int averageBytes,
        double correlation,
        List<CommonValue> common,
        List<String> bounds) {
    public record CommonValue(String value, double share) {}
}
