package dev.sqlverdict.sandbox;

import java.nio.file.Path;

/** One piece of work on one source. Its folder is gone after {@link #close()}, Ctrl-C and {@code kill -9}. */
public final class Task implements AutoCloseable {
    private final ScratchFolder folder;

    private Task(ScratchFolder folder) {
        this.folder = folder;
    }

    /** Also removes what dead tasks left. */
    public static Task start(Home home) {
        return new Task(ScratchFolder.create(home.tasks()));
    }

    /** Readable by its owner alone. */
    public Path folder() {
        return folder.path();
    }

    @Override
    public void close() {
        folder.close();
    }
}
