package dev.sqlverdict.workload.parameter;

import com.google.common.primitives.Doubles;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.Table;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;

/** How often a column's values occur, according to its statistics. */
record Frequencies(ColumnStatistics statistics) {
    /** Below this, a column is as good as uniform: ANALYZE lists some values as common by chance. */
    private static final double MIN_SKEW = 4;

    /** If even the most common value has fewer rows, the plan is the same for all. */
    private static final double MIN_COMMON_ROWS = 50;

    /** Statistics pad a fixed-length text, and spell a truth value by its first letter. */
    static boolean same(String first, String second) {
        return canonical(first).equals(canonical(second));
    }

    private static String canonical(String value) {
        return value.equals("true") || value.equals("false") ? value.substring(0, 1) : value.stripTrailing();
    }

    static Optional<Frequencies> of(Column column) {
        return Optional.ofNullable(column.statistics())
                .filter(statistics -> !statistics.common().isEmpty())
                .map(Frequencies::new);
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
