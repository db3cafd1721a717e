package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.DataType;

/** One column of the row in a slot. */
public record SlotColumn(RowSlot slot, String column) {
    public TableColumn field() {
        return new TableColumn(slot.table().name(), column);
    }

    public DataType type() {
        return slot.table().column(column).orElseThrow().type();
    }
}
