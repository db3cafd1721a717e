package dev.sqlverdict.postgres.shape;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sqlverdict.generate.PlainValues;
import dev.sqlverdict.generate.bulk.ColumnShape;
import dev.sqlverdict.generate.bulk.GeneratedTable;
import dev.sqlverdict.generate.bulk.TableShape;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Overwrites rows of {@code pg_stats} that were sampled from generated rows with the source's figures.
 *
 * @param stored whether the shape describes the table's own rows, and not those of its partitions
 * @param generated null if the rows were generated for a parent or for partitions of this table
 */
record SourceStatistics(
        TableShape table, boolean stored, @Nullable GeneratedTable generated) implements Consumer<ObjectNode> {
    /** From this share of the rows on, PostgreSQL takes a distinct count to grow with the table. */
    private static final double PROPORTIONAL_DISTINCT_SHARE = 0.1;

    @Override
    public void accept(ObjectNode sampled) {
        String name = sampled.path("name").asText();
        ColumnShape column = table.columns().get(name);
        if (column == null || sampled.path("inherited").asBoolean() == stored) {
            return;
        }
        double share = (double) column.distinct() / Math.max(1, table.rows());
        sampled.put("null_frac", column.nullShare())
                .put("avg_width", column.width())
                .put("n_distinct", share > PROPORTIONAL_DISTINCT_SHARE ? -Math.min(1, share) : column.distinct());
        if (sampled.hasNonNull("correlation")) {
            sampled.put("correlation", column.correlation());
        }
        Optional.ofNullable(generated)
                .flatMap(rows -> rows.common(name))
                .filter(values -> values.size() == column.common().size())
                .ifPresent(values -> {
                    sampled.put("most_common_vals", values.isEmpty() ? null : PlainValues.array(values))
                            .putNull("most_common_freqs");
                    if (!values.isEmpty()) {
                        ArrayNode shares = sampled.putArray("most_common_freqs");
                        column.common().forEach(common -> shares.add(common.share()));
                    }
                    if (!column.bounds().isEmpty()) {
                        sampled.put("histogram_bounds", PlainValues.array(column.bounds()));
                    }
                });
    }
}
