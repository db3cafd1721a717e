package dev.sqlverdict.report;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.sql.Name;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of a report's advised indexes on the source. */
public record RolloutStatus(List<Entry> entries) {
    public enum State {
        USED,
        /** It exists and is valid, but the source has counted no scan of it. */
        UNUSED,
        /** It exists, and its engine counts no scans. */
        PRESENT,
        INVALID,
        MISSING,
        /** Another index has its name. */
        DIFFERENT
    }

    public record Entry(Name index, State state, String detail) {}

    /** An index of a report, with whether only a rewritten statement uses it. */
    record Advised(Name index, Name table, String sql, boolean needsRewrite) {}

    /** Reads the report first, so that a wrong file costs no connection. */
    public static RolloutStatus check(Path reportFile, Supplier<Source> opener) {
        List<Advised> advised = StoredReport.indexes(reportFile);
        try (Source source = opener.get()) {
            ActivityCounters activity = source.activity();
            return new RolloutStatus(advised.stream()
                    .map(index -> entry(index, activity.indexes().get(index.index()), source))
                    .toList());
        }
    }

    public boolean has(State state) {
        return entries.stream().anyMatch(entry -> entry.state() == state);
    }

    public String text() {
        return entries.isEmpty()
                ? "The report advises no index.\n"
                : TextTable.of(entries.stream()
                        .map(entry -> List.of(
                                entry.index().sql(),
                                Ascii.toLowerCase(entry.state().name()),
                                entry.detail()))
                        .toList());
    }

    private static Entry entry(Advised advised, ActivityCounters.@Nullable OfIndex found, Source source) {
        Name name = advised.index();
        if (found == null) {
            return new Entry(name, State.MISSING, "run apply.sql");
        } else if (!found.table().equals(advised.table()) || !source.hasIndex(name, advised.sql())) {
            return new Entry(
                    name,
                    State.DIFFERENT,
                    "an index with another definition has this name; rename it, and run apply.sql");
        } else if (!found.valid()) {
            return new Entry(
                    name,
                    State.INVALID,
                    "its build failed or is still running; if it failed, drop it and run apply.sql again");
        }
        String size = FigureFormat.bytes(found.bytes());
        if (found.scans() == ActivityCounters.UNCOUNTED) {
            return new Entry(name, State.PRESENT, size + "; this engine counts no scans");
        } else if (found.scans() > 0) {
            return new Entry(name, State.USED, FigureFormat.count(found.scans(), "scan", "scans") + ", " + size);
        }
        String hint = advised.needsRewrite() ? "; it serves only the rewritten statement" : "";
        return new Entry(name, State.UNUSED, "no scan counted on this server yet" + hint);
    }
}
