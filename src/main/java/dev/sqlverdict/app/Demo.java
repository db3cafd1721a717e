package dev.sqlverdict.app;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.tune.TuningGoal;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tunes a small shop that needs no database of the user's. */
public final class Demo {
    /** These queries are left out, since they would double the wait. */
    private static final Set<String> SLOW_TO_TUNE =
            Set.of("deep_offset_page", "not_in_nullable", "not_in_safe", "sort_spill", "or_across_columns");

    private Demo() {}

    public static Report run(@Nullable Path pgBin, Map<String, String> environment, Progress progress) {
        Target target =
                new Target(null, Rung.REAL, 1, SandboxLocation.local(pgBin), null, Target.DEFAULT_TIMEOUT, environment);
        return BuiltInWorkload.SHOP
                .load(BuiltInWorkload.Size.SMALL, target, progress)
                .tune(workload(), TuningGoal.DEFAULT);
    }

    public static Workload workload() {
        List<Statement> statements = BuiltInWorkload.SHOP.workload(BuiltInWorkload.Size.SMALL).statements().stream()
                .filter(statement -> !SLOW_TO_TUNE.contains(statement.name()))
                .toList();
        return new Workload(statements, List.of(), 0);
    }
}
