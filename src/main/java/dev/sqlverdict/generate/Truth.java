package dev.sqlverdict.generate;

/** The value of a SQL condition. */
public enum Truth {
    TRUE,
    FALSE,
    UNKNOWN
}
