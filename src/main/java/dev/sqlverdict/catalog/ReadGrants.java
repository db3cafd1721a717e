package dev.sqlverdict.catalog;

import java.util.List;

/**
 * The numbers of the roles that may read a table or view in the source. Superusers are left out.
 *
 * @param anyColumn those that may read at least one column
 * @param allColumns those that may read every column, and may use its schema
 * @param barrier whether it is a view with {@code security_barrier}
 */
public record ReadGrants(List<Long> anyColumn, List<Long> allColumns, boolean barrier) {
    private static final long EVERYONE = 0;

    /** The most cautious grants, for a relation that a snapshot says nothing about. */
    static final ReadGrants UNKNOWN = new ReadGrants(List.of(EVERYONE), List.of(), true);

    /** Whether every role that may read any column of the other relation may read all of this one. */
    boolean cover(ReadGrants other) {
        return allColumns.contains(EVERYONE) || allColumns.containsAll(other.anyColumn);
    }
}
