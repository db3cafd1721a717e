package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.Table;

/** A place for one row, such as one mention of a table in a statement. Two slots of the same table are not equal. */
public final class RowSlot {
    private final Table table;

    /** A partition's slot takes its root table. */
    public RowSlot(Table table) {
        this.table = table;
    }

    public Table table() {
        return table;
    }
}
