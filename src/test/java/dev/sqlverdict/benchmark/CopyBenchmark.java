package dev.sqlverdict.benchmark;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Sets;
import dev.sqlverdict.app.OpenTask;
import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Times the making of one sandbox, and prints its notes, which at the shaped rung count the plans that match.
 *
 * <p>Arguments: a database's URL, a query file and a rung.
 */
public final class CopyBenchmark {
    private CopyBenchmark() {}

    public static void main(String[] arguments) {
        Workload workload = QueryFile.parse(TextFile.read(Path.of(arguments[1])));
        Rung rung = Rung.valueOf(arguments[2].toUpperCase(Locale.ROOT));
        Stopwatch clock = Stopwatch.createStarted();
        Set<String> phases = Sets.newConcurrentHashSet();
        Progress progress = (phase, done, total, subject) -> {
            if (phases.add(phase)) {
                System.err.println(clock + "\t" + phase);
            }
        };
        Target target = Target.of(null, System.getenv()).with(arguments[0], rung);
        try (OpenTask task = new SqlVerdict(target, progress).open("benchmark", workload, List.of())) {
            System.out.printf(
                    "%s: %s, with %d ms of this process's CPU. %s%n",
                    rung,
                    clock,
                    ProcessHandle.current()
                            .info()
                            .totalCpuDuration()
                            .orElseThrow()
                            .toMillis(),
                    String.join(" ", task.copy().differencesFromSource()));
        }
    }
}
