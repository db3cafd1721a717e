package dev.sqlverdict.generate;

/** The value of a SQL condition. */
public enum TruthValue {
    TRUE,
    FALSE,
    UNKNOWN
}
