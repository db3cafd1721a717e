package dev.sqlverdict.postgres.server;

import dev.sqlverdict.engine.Progress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Gives a task its server. */
@FunctionalInterface
public interface Host {
    /** Of the source's major version, for the task that has this folder. */
    Server start(int major, Path folder, Progress progress);

    /** Starts a private server on this machine. */
    static Host local(@Nullable Path pgBin, Path cache) {
        return (major, folder, progress) -> Server.start(Binaries.find(major, pgBin, cache, progress), folder);
    }
}
