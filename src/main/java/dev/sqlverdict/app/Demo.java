package dev.sqlverdict.app;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.tune.Goal;
import dev.sqlverdict.workload.QueryFile;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tunes a small shop that needs no database of the user's. */
public final class Demo {
    private Demo() {}

    public static Report run(@Nullable Path pgBin, Map<String, String> environment, Progress progress) {
        Target target = new Target(null, Rung.REAL, 1, Place.local(pgBin), null, Target.DEFAULT_TIMEOUT, environment);
        progress.report("loading the shop", 0, 1, "");
        return new SqlVerdict(
                        target,
                        "demo",
                        Optional::empty,
                        placed -> Sources.script("the demo shop", Session.resource(Demo.class, "shop.sql"), target),
                        progress)
                .tune(QueryFile.parse(Session.resource(Demo.class, "shop-queries.sql")), Goal.DEFAULT);
    }
}
