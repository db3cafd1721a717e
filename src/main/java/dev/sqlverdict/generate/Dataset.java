package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a small database holds.
 *
 * @param rows each table's in their physical order
 * @param materializedViews to refresh after loading, each after those that it reads
 * @param rowsAtRefresh what the tables held when those views were last refreshed; null if the views are up to date
 */
public record Dataset(
        List<Row> rows,
        List<Name> materializedViews,
        @Nullable List<Row> rowsAtRefresh) {
    public Dataset(List<Row> rows, List<Name> materializedViews) {
        this(rows, materializedViews, null);
    }

    public Dataset refreshedAt(List<Row> earlierRows) {
        return new Dataset(rows, materializedViews, earlierRows);
    }

    public Dataset with(List<Row> others) {
        return new Dataset(others, materializedViews, rowsAtRefresh);
    }
}
