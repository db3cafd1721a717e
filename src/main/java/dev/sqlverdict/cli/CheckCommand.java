package dev.sqlverdict.cli;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.report.Rollout;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "check",
        description = "After applying the advice: does each index exist, is it valid, and is it being used?")
final class CheckCommand implements Callable<Integer> {
    @Option(
            names = "--db",
            paramLabel = "SOURCE",
            description = "A postgresql:// or JDBC URL. By default DATABASE_URL or the PG* variables.")
    private @Nullable String db;

    @Parameters(paramLabel = "REPORT.json", description = "The report that holds the advice.")
    private @Nullable Path report;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        Rollout rollout = new SqlVerdict(Target.of(db, Main.environment(requireNonNull(spec))), Progress.SILENT)
                .check(requireNonNull(report));
        spec.commandLine().getOut().append(rollout.text()).flush();
        return ExitStatus.of(rollout);
    }
}
