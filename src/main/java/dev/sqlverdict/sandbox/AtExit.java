package dev.sqlverdict.sandbox;

/** Work for when the process is told to end, as by Ctrl-C. */
public final class AtExit {
    private final Thread hook;

    public AtExit(Runnable work) {
        hook = new Thread(work, "clean-up");
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Returns false if it is too late: the process is ending, and the work is being done. */
    public boolean cancel() {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            return true;
        } catch (IllegalStateException ending) {
            return false;
        }
    }
}
