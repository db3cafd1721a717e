package dev.sqlverdict.catalog;

import org.jspecify.annotations.Nullable;

/**
 * A column of a table or view.
 *
 * @param nullable false only where the database enforces it, through the column or its domain
 * @param generated computed from other columns, so that no INSERT may give it a value
 * @param collation its name, where it is not the database's default
 */
public record Column(
        String name,
        DataType type,
        boolean nullable,
        boolean generated,
        @Nullable String collation,
        @Nullable ColumnStatistics statistics) {
    private static final int MAX_STATUS_VALUES = 20;
    private static final int MIN_ROWS_PER_STATUS = 20;

    /**
     * Whether it has a few values that many rows share, and refers to no other table. A year or a tenant may pass this
     * test too, so it does not show that an index may name the column's values.
     */
    public boolean isStatusLike(Table table) {
        boolean reference =
                table.foreignKeys().stream().anyMatch(key -> key.columns().contains(name)) || name.endsWith("_id");
        return switch (type.family()) {
            case BOOLEAN, ENUM -> true;
            case TEXT, INTEGER ->
                !reference
                        && statistics != null
                        && statistics.distinct() <= MAX_STATUS_VALUES
                        && statistics.distinct() * MIN_ROWS_PER_STATUS <= table.rows();
            default -> false;
        };
    }

    /** Whether an index on it is much smaller without the rows in which it is NULL. */
    public boolean isMostlyNull() {
        return statistics != null && statistics.nullShare() >= 0.5;
    }

    public Column withType(DataType other) {
        return new Column(name, other, nullable, generated, collation, statistics);
    }
}
