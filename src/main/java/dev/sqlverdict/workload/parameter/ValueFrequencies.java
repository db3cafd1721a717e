package dev.sqlverdict.workload.parameter;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.Table;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** How often a column's values occur, according to its statistics. */
record ValueFrequencies(ColumnStatistics statistics) {
    /** Below this skew a column counts as uniform, since ANALYZE lists some values as common by chance. */
    private static final double MIN_SKEW = 4;

    /** If even the most common value has fewer rows, the plan is the same for all. */
    private static final double MIN_COMMON_ROWS = 50;

    /** An index serves a value with up to this share of the rows. */
    private static final double SELECTIVE_SHARE = 0.02;

    private static final int SIBLINGS = 5;

    /** Compares values, allowing for statistics that pad a fixed-length text and write a boolean as t or f. */
    static boolean same(String first, String second) {
        return canonical(first).equals(canonical(second));
    }

    private static String canonical(String value) {
        return value.equals("true") || value.equals("false") ? value.substring(0, 1) : value.stripTrailing();
    }

    static Optional<ValueFrequencies> of(Column column) {
        return Optional.ofNullable(column.statistics())
                .filter(statistics -> !statistics.common().isEmpty())
                .map(ValueFrequencies::new);
    }

    /** The share of rows that hold the value. */
    double share(String value) {
        return statistics.common().stream()
                .filter(common -> same(common.value(), value))
                .mapToDouble(ColumnStatistics.CommonValue::share)
                .findFirst()
                .orElseGet(this::shareOfAnUnlistedValue);
    }

    String common() {
        return listed(0);
    }

    String typical() {
        return listed(statistics.common().size() / 2);
    }

    String rare() {
        List<String> bounds = statistics.bounds();
        return bounds.isEmpty() ? listed(statistics.common().size() - 1) : bounds.get(bounds.size() / 2);
    }

    /** How many times more often the common value occurs than the rare one. */
    double skew() {
        return share(common()) / share(rare());
    }

    /** Whether one value could get another plan than the next. */
    boolean isSkewed(Table table) {
        return skew() >= MIN_SKEW && share(common()) * table.rows() >= MIN_COMMON_ROWS;
    }

    /**
     * Picks a few other values, spread over the column's range. It skips values that are far more common than the given
     * one, since no index may help them. For integers it adds the value after the greatest, as next year or the next
     * store will be.
     */
    List<String> siblings(String own, List<String> avoided, DataType.Family family) {
        List<String> known = Stream.concat(
                        statistics.common().stream().map(ColumnStatistics.CommonValue::value),
                        statistics.bounds().stream())
                .distinct()
                .sorted(Comparator.comparing(Doubles::tryParse, Comparator.<Double>nullsLast(Comparator.naturalOrder()))
                        .thenComparing(Comparator.<String>naturalOrder()))
                .toList();
        List<String> others = known.stream()
                .filter(value -> !same(value, own) && avoided.stream().noneMatch(other -> same(value, other)))
                .filter(value -> statistics.common().isEmpty()
                        || share(value) <= Math.max(MIN_SKEW * share(own), SELECTIVE_SHARE))
                .toList();
        if (others.isEmpty()) {
            return List.of();
        }
        Stream<String> spread = IntStream.range(0, SIBLINGS)
                .mapToObj(place -> others.get(place * (others.size() - 1) / (SIBLINGS - 1)));
        Stream<String> next = Stream.ofNullable(Longs.tryParse(known.get(known.size() - 1)))
                .filter(greatest -> family == DataType.Family.INTEGER)
                .map(greatest -> String.valueOf(greatest + 1));
        return Stream.concat(spread, next).distinct().toList();
    }

    private String listed(int rank) {
        return statistics.common().get(rank).value();
    }

    private double shareOfAnUnlistedValue() {
        DoubleSummaryStatistics listed = statistics.common().stream()
                .mapToDouble(ColumnStatistics.CommonValue::share)
                .summaryStatistics();
        double even =
                (1 - statistics.nullShare() - listed.getSum()) / Math.max(1, statistics.distinct() - listed.getCount());
        return Doubles.constrainToRange(even, listed.getMin() / 1000, listed.getMin());
    }
}
