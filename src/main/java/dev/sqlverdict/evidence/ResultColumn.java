package dev.sqlverdict.evidence;

/** A result column, with the engine's name for its type, without modifiers. */
public record ResultColumn(String name, String type, Equality equality) {
    /** The rule by which two of the column's values count as equal. */
    public enum Equality {
        TEXT,
        /** By value, whatever the scale. */
        DECIMAL,
        /** Within the error that another order of summation causes. */
        DOUBLE_PRECISION,
        SINGLE_PRECISION,
        /** Each value carries its own type: reals compare as {@link #DOUBLE_PRECISION}, and all else as {@link #TEXT}. */
        BY_VALUE
    }
}
