package dev.sqlverdict.app;

import dev.sqlverdict.sandbox.Rung;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a task works.
 *
 * @param db a URL, a connection string, a saved source's name or a {@code .sql} file; without one, the environment names the database
 * @param rung what the owner allows the sandbox to hold; if not given, what a saved source allows, or else no real row
 * @param sample the share of the rows to copy at the real rung
 * @param role the application's role, whose row security applies to the statements
 * @param timeout how long one run of one statement may take
 */
public record Target(
        @Nullable String db,
        @Nullable Rung rung,
        double sample,
        SandboxLocation place,
        @Nullable String role,
        Duration timeout,
        Map<String, String> environment) {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

    /** With the defaults, which allow no real row to be copied. */
    public static Target of(@Nullable String db, Map<String, String> environment) {
        return new Target(db, null, 1, SandboxLocation.local(null), null, DEFAULT_TIMEOUT, environment);
    }

    public Target with(@Nullable String otherDb, Rung otherRung) {
        return new Target(otherDb, otherRung, sample, place, role, timeout, environment);
    }

    public boolean isSnapshot() {
        return SourceKind.of(db) == SourceKind.SNAPSHOT;
    }

    /** The files that make up the source, which no output may replace; none for a server. */
    public List<Path> files() {
        return SourceOpener.files(this);
    }

    /** Leaves out the address and the environment, which may hold passwords. */
    @Override
    public String toString() {
        return "Target[rung=" + rung + "]";
    }
}
