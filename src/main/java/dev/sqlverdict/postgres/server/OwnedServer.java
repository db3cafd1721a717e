package dev.sqlverdict.postgres.server;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Starts a task's server on first use. Any thread may close it, repeatedly, which ends its running statements. */
public final class OwnedServer implements AutoCloseable {
    private final Host host;
    private volatile @Nullable Server server;
    private volatile boolean closed;

    public OwnedServer(Host host) {
        this.host = host;
    }

    /** Starts the server unless it runs. Throws {@link Failure} if this was closed before or during the start. */
    public Server get(int major, Path folder, Progress progress) {
        Server running = server;
        if (running == null && !closed) {
            running = host.start(major, folder, progress);
            server = running;
        }
        if (running == null || closed) {
            close();
            throw new Failure("the task was cancelled");
        }
        return running;
    }

    @Override
    public void close() {
        closed = true;
        Server running = server;
        if (running != null) {
            running.close();
        }
    }
}
