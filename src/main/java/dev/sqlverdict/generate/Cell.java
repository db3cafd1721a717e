package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.DataType;

/** One column of the row in a slot. */
public record Cell(Slot slot, String column) {
    public Field field() {
        return new Field(slot.table().name(), column);
    }

    public DataType type() {
        return slot.table().column(column).orElseThrow().type();
    }
}
