package dev.sqlverdict.engine;

import dev.sqlverdict.catalog.Activity;

/** The user's database. It is only ever read, and no workload statement runs there. */
public interface Source extends AutoCloseable {
    /** Names it for people, without a password. */
    String label();

    /**
     * Makes a private copy of what the statements reach. Closing the source destroys it.
     *
     * @throws Failure if the source cannot be read or the copy cannot be made
     */
    Copy copy(CopyRequest request, Progress progress);

    /** Its counters of writes and scans, as they are now. */
    Activity activity();

    @Override
    void close();
}
