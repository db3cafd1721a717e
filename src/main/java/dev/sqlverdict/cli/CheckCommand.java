package dev.sqlverdict.cli;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.report.RolloutStatus;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description = "After applying the advice: does each index exist as advised, is it valid, and is it being used?")
final class CheckCommand extends Subcommand {
    @Option(
            names = "--db",
            paramLabel = "SOURCE",
            description =
                    "A postgresql:// or JDBC URL, or a saved source's name. By default DATABASE_URL or the PG* variables.")
    private @Nullable String db;

    @Parameters(paramLabel = "REPORT.json", description = "The report that holds the advice.")
    private @Nullable Path report;

    @Override
    public Integer call() {
        RolloutStatus rollout =
                new SqlVerdict(Target.of(db, environment()), Progress.SILENT).check(requireNonNull(report));
        output().append(rollout.text()).flush();
        return ExitStatus.of(rollout);
    }
}
