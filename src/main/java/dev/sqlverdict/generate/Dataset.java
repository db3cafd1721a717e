package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;
import java.util.List;

/**
 * All that a small database holds.
 *
 * @param rows each table's in their physical order
 * @param materializedViews to refresh after loading, each after those that it reads
 */
public record Dataset(List<Row> rows, List<Name> materializedViews) {
    public Dataset with(List<Row> others) {
        return new Dataset(others, materializedViews);
    }
}
