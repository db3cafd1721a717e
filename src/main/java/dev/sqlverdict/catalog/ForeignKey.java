package dev.sqlverdict.catalog;

import dev.sqlverdict.sql.Name;
import java.util.List;

/**
 * A foreign key. Existing rows may violate one that is not {@code validated}, and a transaction may violate a {@code
 * deferrable} one until it commits.
 */
public record ForeignKey(
        List<String> columns, Name target, List<String> targetColumns, boolean validated, boolean deferrable) {
    public ForeignKey(List<String> columns, Name target, List<String> targetColumns, boolean validated) {
        this(columns, target, targetColumns, validated, false);
    }
}
