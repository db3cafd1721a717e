package dev.sqlverdict.cli;

import dev.sqlverdict.app.Place;
import dev.sqlverdict.app.SavedSources;
import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.sandbox.Rung;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that works on the user's database. */
abstract class SourceCommand extends TaskCommand {
    @Option(
            names = "--db",
            paramLabel = "SOURCE",
            order = 1,
            description =
                    "A postgresql:// or JDBC URL, a saved source's name, a snapshot, or a .sql file of schema and data. By default DATABASE_URL or the PG* variables.")
    private @Nullable String db;

    @Option(
            names = "--data",
            paramLabel = "RUNG",
            order = 2,
            description =
                    "What the sandbox may hold: synthetic (default), shaped like the source's statistics, or real rows.")
    private @Nullable Rung rung;

    @Option(
            names = "--sample",
            paramLabel = "SHARE",
            order = 3,
            converter = Quantities.Share.class,
            description = "With --data real, copy only a part of the rows, such as 10%%.")
    private double sample = 1;

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            order = 61,
            description = "Run statements under this role's row security.")
    private @Nullable String role;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            order = 62,
            converter = Quantities.Time.class,
            description = "The longest that one run of a statement may take (default: 30s).")
    private Duration timeout = Target.DEFAULT_TIMEOUT;

    @Option(
            names = "--sandbox",
            paramLabel = "URL",
            order = 63,
            description = "Make the copy on this PostgreSQL server, as a superuser, instead of a private one.")
    private @Nullable String sandbox;

    @Option(
            names = "--in-place",
            order = 64,
            description =
                    "Copy no rows: try changes on the source, in a transaction that is rolled back. It must be marked disposable.")
    private boolean inPlace;

    SqlVerdict sqlVerdict(Progress progress) {
        return new SqlVerdict(target(), progress);
    }

    Target target() {
        return new Target(db, rung, sample, new Place(pgBin(), sandbox, inPlace), role, timeout, environment());
    }

    /** At a terminal, asks for the rung where neither the call nor a saved source gives one. */
    void offerRungs() {
        if (rung == null
                && !target().isSnapshot()
                && Terminal.isPresent()
                && new SavedSources(environment()).find(db).isEmpty()) {
            rung = Terminal.askForRung(errors());
        }
    }
}
