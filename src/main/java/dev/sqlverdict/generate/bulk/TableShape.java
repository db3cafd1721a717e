package dev.sqlverdict.generate.bulk;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;

/**
 * A table's volume and distributions, without its values.
 *
 * @param columns by name; one that is missing gets a default
 */
public record TableShape(Name table, long rows, Map<String, ColumnShape> columns, List<Selectivity> selectivities) {
    /** Columns with many values get more or fewer along with the rows. */
    public TableShape resized(long other) {
        return new TableShape(
                table,
                other,
                ImmutableMap.copyOf(Maps.transformValues(
                        columns,
                        column -> column.distinct() * 10 > rows
                                ? column.with(
                                        Math.max(
                                                column.common().size(),
                                                Math.round((double) column.distinct() * other / Math.max(1, rows))),
                                        column.common())
                                : column)),
                selectivities);
    }
}
