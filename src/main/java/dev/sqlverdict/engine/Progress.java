package dev.sqlverdict.engine;

/** Receives reports on how far long work has come. It may be called from several threads. */
@FunctionalInterface
public interface Progress {
    Progress SILENT = (phase, done, total, item) -> {};

    void report(String phase, long done, long total, String item);

    /** Tells the user something at once, in one line. */
    default void warn(String message) {}

    /**
     * Receives the action by which any thread can cancel the task. It stops a running statement and destroys the
     * sandbox, so the work fails.
     */
    default void cancellable(Runnable cancel) {}
}
