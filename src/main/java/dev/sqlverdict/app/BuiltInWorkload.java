package dev.sqlverdict.app;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Workload;
import java.util.Map;
import java.util.Optional;

/** A workload that comes with the product, and whose database a script makes at any size. */
public enum BuiltInWorkload {
    SHOP(Map.of(
            "'farid.dubois42002@example.com'", "'elena.garcia4202@example.org'",
            "'+15555552919'", "'+15553275638'",
            "424242", "42424",
            "'2024-06-06'", "'2024-07-21'",
            "300000", "30000")),
    EVENTS(Map.of(
            "'user31337@example.com'", "'user3133@example.com'",
            "'user7920@example.com'", "'user2920@example.com'",
            "12345", "1234"));

    /** The database has a tenth, a quarter or all of the rows. */
    public enum Size {
        SMALL(10),
        MEDIUM(4),
        FULL(1);

        private final int shrink;

        Size(int shrink) {
            this.shrink = shrink;
        }
    }

    /** Maps each constant that finds rows only at full size to one that finds them at every size. */
    private final ImmutableMap<String, String> smallerConstants;

    BuiltInWorkload(Map<String, String> smallerConstants) {
        this.smallerConstants = ImmutableMap.copyOf(smallerConstants);
    }

    public String script(Size size) {
        return "SET workload.shrink = " + size.shrink + ";\n" + resource("setup.sql");
    }

    public Workload workload(Size size) {
        String queries = resource("queries.sql");
        if (size != Size.FULL) {
            for (Map.Entry<String, String> constant : smallerConstants.entrySet()) {
                queries = queries.replace(constant.getKey(), constant.getValue());
            }
        }
        return QueryFile.parse(queries);
    }

    /** A proposal file with a known fix for each query that has one. */
    public Optional<String> reference() {
        return this == SHOP ? Optional.of(resource("reference.sql")) : Optional.empty();
    }

    /** Returns a tuner whose tasks each load the database on a private server, and work on its real rows. */
    public SqlVerdict load(Size size, Target given, Progress progress) {
        Target target = given.with(null, Rung.REAL);
        String label = "the " + Ascii.toLowerCase(size + " " + this);
        progress.report("loading " + label, 0, 1, "");
        return new SqlVerdict(
                target, label, Optional::empty, placed -> SourceOpener.script(label, script(size), target), progress);
    }

    private String resource(String file) {
        return Resource.text(BuiltInWorkload.class, Ascii.toLowerCase(name()) + "/" + file);
    }
}
