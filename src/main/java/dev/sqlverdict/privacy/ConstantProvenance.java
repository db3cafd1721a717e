package dev.sqlverdict.privacy;

/** Where a constant in an agent's text comes from. */
public enum ConstantProvenance {
    /** The gate showed it for a literal in the source's SQL. */
    LITERAL,
    /** The gate showed it for a cell, or for a value in the statistics. */
    CELL,
    /** It holds a token, but the agent may have shaped its value. */
    MIXED,
    OWN
}
