package dev.sqlverdict.sql.ast;

import java.util.Set;

/**
 * A column of a relation.
 *
 * @param type as {@link Types} names it
 */
public record Field(String name, String type, boolean nullable) {
    /** Stands for the columns of a relation that are not known, such as those of most functions in FROM. */
    public static final Field UNKNOWN_COLUMNS = unknown("*");

    /** The names of SQLite's rowid, in a table that has no column of the same name. */
    public static final Set<String> ROWID_NAMES = Set.of("rowid", "_rowid_", "oid");

    public static Field unknown(String name) {
        return new Field(name, Types.UNKNOWN, true);
    }

    public Field orNull() {
        return new Field(name, type, true);
    }
}
