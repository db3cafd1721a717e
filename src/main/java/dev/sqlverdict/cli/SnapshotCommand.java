package dev.sqlverdict.cli;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.app.Place;
import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.app.Workloads;
import dev.sqlverdict.sandbox.Rung;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "snapshot",
        description = "Write a source's whole schema and its shape, and no rows, to a file that works as --db.",
        footer = {
            "",
            "Example:",
            "  sqlverdict snapshot --db postgresql://reader@db/shop --data shaped --out shop.json queries.sql"
        })
final class SnapshotCommand extends Subcommand {
    @Option(
            names = "--db",
            paramLabel = "SOURCE",
            order = 1,
            description = "A URL, a saved source's name or a .sql file. By default DATABASE_URL or the PG* variables.")
    private @Nullable String db;

    @Option(
            names = "--data",
            paramLabel = "RUNG",
            order = 2,
            required = true,
            description = "synthetic for the structure alone, or shaped to add volumes and distributions.")
    private @Nullable Rung rung;

    @Option(names = "--out", paramLabel = "FILE", order = 3, required = true, description = "The JSON file to write.")
    private @Nullable Path out;

    @Mixin
    private final WorkloadOptions workload = new WorkloadOptions();

    @Option(
            names = "--role",
            paramLabel = "ROLE",
            order = 20,
            description = "Keep this role's settings and row security.")
    private @Nullable String role;

    @Override
    public Integer call() {
        Target target = new Target(db, rung, 1, Place.local(null), role, Target.DEFAULT_TIMEOUT, environment());
        List<String> notes;
        try (ProgressDisplay progress = new ProgressDisplay(errors())) {
            notes = new SqlVerdict(target, progress)
                    .snapshot(workload.given() ? workload.read(target) : Workloads.text(""), requireNonNull(out));
        }
        notes.forEach(output()::println);
        output().println("Wrote " + out
                + ". It holds the schema's definitions and the workload's values, so read it before you hand it over.");
        return 0;
    }
}
