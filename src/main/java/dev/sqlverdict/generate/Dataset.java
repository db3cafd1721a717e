package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The contents of a small database.
 *
 * @param rows the rows of all tables, in physical order
 * @param materializedViews the views to refresh after loading, in that order
 * @param rowsAtRefresh what the tables held at the last refresh; null if the views are up to date
 */
public record Dataset(
        List<GeneratedRow> rows,
        List<Name> materializedViews,
        @Nullable List<GeneratedRow> rowsAtRefresh) {
    public Dataset(List<GeneratedRow> rows, List<Name> materializedViews) {
        this(rows, materializedViews, null);
    }

    public Dataset refreshedAt(List<GeneratedRow> earlierRows) {
        return new Dataset(rows, materializedViews, earlierRows);
    }

    public Dataset with(List<GeneratedRow> others) {
        return new Dataset(others, materializedViews, rowsAtRefresh);
    }
}
