package dev.sqlverdict.postgres.run;

import java.util.Map;

/** Keeps the dead rows and advanced sequences that a rolled-back write leaves from affecting later runs. */
public interface WriteCleanup {
    /** Does nothing, for a database in which the runner may not write. */
    WriteCleanup NONE = (writes, planOnly) -> {};

    /** Is called before each call, outside its transaction. */
    void prepare(boolean writes, boolean planOnly);

    /** Is called after a write was rolled back, with the number of rows that it changed in each table, by OID. */
    default void afterWrite(Map<Long, Long> rowsByTable) {}

    /** Is called after a write whose connection was lost, so that its changes are unknown. */
    default void afterLostConnection() {}
}
