package dev.sqlverdict.sqlite.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.connect.RowSample;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a table's column statistics from a sample, since SQLite keeps none. */
final class ColumnSampler {
    private static final double ROWS = 30_000;
    private static final double MAX_SAMPLE_BYTES = 32 << 20;
    private static final int MAX_COMMON = 100;
    private static final int BUCKETS = 100;
    private static final int MAX_VALUE_LENGTH = 1000;
    private static final int NUMBER_BYTES = 4;

    /** In a column with many values, a value is common if it is this many times as frequent as the average. */
    private static final double COMMON_FACTOR = 3;

    private ColumnSampler() {}

    static List<Column> withStatistics(
            SqliteConnection database, Name table, List<Column> columns, long rows, long bytes) {
        String query = "SELECT " + Quoting.identifiers(Lists.transform(columns, Column::name)) + " FROM " + table.sql()
                + " NOT INDEXED";
        List<List<@Nullable Object>> sample =
                RowSample.of(database, query, Math.min(ROWS / rows, MAX_SAMPLE_BYTES / bytes));
        if (sample.isEmpty()) {
            return columns;
        }
        List<Column> described = new ArrayList<>();
        for (Column column : columns) {
            int index = described.size();
            List<Object> values = sample.stream()
                    .flatMap(row -> Stream.ofNullable(row.get(index)))
                    .toList();
            DataType type = Affinity.refinedBy(column.type(), values);
            ColumnStatistics statistics = statistics(values, sample.size(), rows);
            described.add(new Column(
                    column.name(), type, column.nullable(), column.generated(), column.collation(), statistics));
        }
        return List.copyOf(described);
    }

    private static ColumnStatistics statistics(List<Object> values, int sampled, long rows) {
        double filled = (double) values.size() / sampled;
        int width =
                (int) values.stream().mapToInt(ColumnSampler::width).average().orElse(0);
        List<Object> plain = values.stream()
                .filter(value -> !(value instanceof byte[]) && width(value) <= MAX_VALUE_LENGTH)
                .toList();
        Multiset<Object> counts = ImmutableMultiset.copyOf(plain);
        double seen = counts.elementSet().size() + values.size() - plain.size();
        double once =
                counts.entrySet().stream().filter(each -> each.getCount() == 1).count() + values.size() - plain.size();
        // The estimator of Haas and Stokes.
        double distinct = values.isEmpty() ? 0 : values.size() * seen / (values.size() - once + once * sampled / rows);
        double least = seen <= MAX_COMMON ? 2 : Math.max(COMMON_FACTOR, COMMON_FACTOR * values.size() / seen);
        Set<Object> common = Multisets.copyHighestCountFirst(counts).elementSet().stream()
                .filter(value -> counts.count(value) >= least)
                .limit(MAX_COMMON)
                .collect(toImmutableSet());
        List<Object> others = plain.stream()
                .filter(value -> !common.contains(value))
                .sorted(RowSample::compare)
                .toList();
        int buckets = Math.min(BUCKETS, others.size() - 1);
        return new ColumnStatistics(
                1 - filled,
                distinct,
                width,
                correlation(plain),
                common.stream()
                        .map(value -> new ColumnStatistics.CommonValue(
                                RowSample.text(value), (double) counts.count(value) / sampled))
                        .toList(),
                buckets < 1
                        ? List.of()
                        : IntStream.rangeClosed(0, buckets)
                                .mapToObj(bound -> RowSample.text(others.get(bound * (others.size() - 1) / buckets)))
                                .toList());
    }

    /** Returns Spearman's correlation between the values' physical order and their sort order. */
    private static double correlation(List<Object> values) {
        List<Integer> places = IntStream.range(0, values.size())
                .boxed()
                .sorted(Comparator.comparing(values::get, RowSample::compare))
                .toList();
        double count = values.size();
        double gaps = IntStream.range(0, places.size())
                .mapToDouble(rank -> Math.pow(rank - places.get(rank), 2))
                .sum();
        return count < 2 ? 0 : 1 - 6 * gaps / (count * (count * count - 1));
    }

    private static int width(Object value) {
        return value instanceof byte[] bytes
                ? bytes.length
                : value instanceof String text ? text.length() + 1 : NUMBER_BYTES;
    }
}
