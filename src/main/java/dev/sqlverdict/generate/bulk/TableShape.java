package dev.sqlverdict.generate.bulk;

import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;

/**
 * A table's volume and distributions, without its values.
 *
 * @param columns by name; one that is missing gets a default
 */
public record TableShape(Name table, long rows, Map<String, ColumnShape> columns, List<Selectivity> selectivities) {}
