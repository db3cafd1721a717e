package dev.sqlverdict.catalog;

import dev.sqlverdict.sql.Name;
import java.util.List;

/** A reference to another table's key. One that is not {@code validated} may be broken by existing rows. */
public record ForeignKey(List<String> columns, Name target, List<String> targetColumns, boolean validated) {}
