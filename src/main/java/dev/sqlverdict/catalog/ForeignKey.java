package dev.sqlverdict.catalog;

import dev.sqlverdict.sql.Name;
import java.util.List;

/** A reference to another table's key. One that is not {@code validated} may be broken by existing rows,
 * and a {@code deferrable} one until a transaction commits. */
public record ForeignKey(
        List<String> columns, Name target, List<String> targetColumns, boolean validated, boolean deferrable) {
    public ForeignKey(List<String> columns, Name target, List<String> targetColumns, boolean validated) {
        this(columns, target, targetColumns, validated, false);
    }
}
