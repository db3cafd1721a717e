package dev.sqlverdict.catalog;

import java.util.List;

/**
 * The roles that have been granted the reading of a table or view in the source, by number. Superusers are left out.
 *
 * @param anyColumn those that may read at least one column
 * @param allColumns those that may read every column, and may use its schema
 * @param barrier whether it is a view with {@code security_barrier}
 */
public record ReadGrants(List<Long> anyColumn, List<Long> allColumns, boolean barrier) {
    private static final long EVERYONE = 0;

    /** For a relation about which a snapshot says nothing. */
    static final ReadGrants UNKNOWN = new ReadGrants(List.of(EVERYONE), List.of(), true);

    /** Whether whoever may read something of the other relation may read all of this one. */
    boolean cover(ReadGrants other) {
        return allColumns.contains(EVERYONE) || allColumns.containsAll(other.anyColumn);
    }
}
