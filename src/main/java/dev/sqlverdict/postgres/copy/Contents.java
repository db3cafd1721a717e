package dev.sqlverdict.postgres.copy;

/** What fills the tables of a copy. */
@FunctionalInterface
public interface Contents {
    Contents NONE = site -> {};

    /** Writes the rows. The tables have no index, constraint, default or trigger yet. */
    void fill(Site site);

    /** Gives the planner its statistics, once the indexes and statistics objects exist. */
    default void analyze(Site site) {}
}
