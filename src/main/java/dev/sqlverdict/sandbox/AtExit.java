package dev.sqlverdict.sandbox;

/** A shutdown hook: runs work when the process is told to end, as by Ctrl-C. */
public final class AtExit {
    private final Thread hook;

    public AtExit(Runnable work) {
        hook = new Thread(work, "clean-up");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Removes the hook. Returns false if the process is already ending, in which case the work runs anyway. */
    public boolean cancel() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            return true;
        } catch (IllegalStateException ending) {
            return false;
        }
    }
}
