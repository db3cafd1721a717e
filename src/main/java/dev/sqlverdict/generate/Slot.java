package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.Table;

/** A place for one row, such as one mention of a table in a statement. Two slots of the same table are not equal. */
public final class Slot {
    private final Table table;

    /** For a partition, the table is the top-most one above it. */
    public Slot(Table table) {
        this.table = table;
    }

    public Table table() {
        return table;
    }
}
