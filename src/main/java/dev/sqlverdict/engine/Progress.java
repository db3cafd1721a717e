package dev.sqlverdict.engine;

/** Receives reports on how far long work has come. It may be called from several threads. */
@FunctionalInterface
public interface Progress {
    Progress SILENT = (phase, done, total, item) -> {};

    void report(String phase, long done, long total, String item);

    /** Tells the user something at once, in one line. */
    default void warn(String message) {}

    /** Receives an action that lets any thread cancel the task, by stopping its statement and its sandbox. */
    default void cancellable(Runnable cancel) {}
}
