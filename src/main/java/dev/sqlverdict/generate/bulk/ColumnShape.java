package dev.sqlverdict.generate.bulk;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are distributed.
 *
 * @param distinct the number of distinct values that are not NULL
 * @param width the stored bytes of an average value
 * @param correlation from -1 to 1, between the order of the values and of the rows on disk
 * @param bounds coarsened numbers or moments that cut the uncommon values into groups of equal size; none for other types
 */
public record ColumnShape(
        double nullShare, long distinct, int width, double correlation, List<Common> common, List<String> bounds) {
    /**
     * One of the most common values.
     *
     * @param value only if the schema or the workload spells it out
     * @param near a coarsened number or moment, for a value that is withheld
     * @param length in characters
     */
    public record Common(
            double share, @Nullable String value, @Nullable String near, int length) {}
}
