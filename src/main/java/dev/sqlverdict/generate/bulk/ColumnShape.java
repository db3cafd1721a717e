package dev.sqlverdict.generate.bulk;

import com.google.common.base.Utf8;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are distributed.
 *
 * @param distinct the number of distinct values that are not NULL
 * @param width the stored bytes of an average value
 * @param correlation from -1 to 1, between the order of the values and of the rows on disk
 * @param bounds coarsened numbers or moments that cut the uncommon values into groups of equal size; none for other
 *     types
 */
public record ColumnShape(
        double nullShare, long distinct, int width, double correlation, List<Common> common, List<String> bounds) {
    /**
     * One of the most common values.
     *
     * @param value only if the schema or the workload spells it out
     * @param between two numbers or moments near a value which is withheld, between which its stand-in goes; else none
     * @param width in bytes, as text
     */
    public record Common(double share, @Nullable String value, List<String> between, int width) {}

    /**
     * Withholds each value of the statistics that is not among the known ones.
     *
     * @param limits see {@link Selectivity#limits}
     */
    public static ColumnShape of(
            DataType type,
            ColumnStatistics statistics,
            long rows,
            Set<String> known,
            List<String> limits,
            Instant now) {
        boolean labels = type.family() == DataType.Family.BOOLEAN || type.family() == DataType.Family.ENUM;
        StatisticsCoarsener coarsener = new StatisticsCoarsener(type, statistics, limits, now);
        List<Common> common = statistics.common().stream()
                .map(each -> {
                    String value = type.base().equals("bpchar") ? each.value().stripTrailing() : each.value();
                    int width = Utf8.encodedLength(value);
                    return labels
                                    || known.contains(value)
                                    || known.contains(plain(type, value))
                                    || coarsener.isKnown(value)
                            ? new Common(each.share(), value, List.of(), width)
                            : new Common(each.share(), null, coarsener.beside(value), width);
                })
                .toList();
        return new ColumnShape(
                statistics.nullShare(),
                Math.round(statistics.distinct()),
                statistics.averageBytes(),
                statistics.correlation(),
                common,
                coarsener.bounds(rows));
    }

    /** Drops the trailing zeros with which the database prints a decimal. */
    private static String plain(DataType type, String value) {
        return ValueAxis.number(type, value)
                .map(number -> ValueAxis.text(type, number.stripTrailingZeros()))
                .orElse(value);
    }

    ColumnShape with(long otherDistinct, List<Common> otherCommon) {
        return new ColumnShape(nullShare, otherDistinct, width, correlation, otherCommon, bounds);
    }

    ColumnShape withNullShare(double other) {
        return new ColumnShape(other, distinct, width, correlation, common, bounds);
    }
}
