package dev.sqlverdict.report;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.evidence.Figures;
import dev.sqlverdict.sql.Name;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The state of a report's advised indexes on the source. */
public record Rollout(List<Entry> entries) {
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
    public static Rollout check(Path reportFile, Supplier<Source> opener) {
        List<Advised> advised = StoredReport.indexes(reportFile);
        try (Source source = opener.get()) {
            Activity activity = source.activity();
            return new Rollout(advised.stream()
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

    private static Entry entry(Advised advised, Activity.@Nullable OfIndex found, Source source) {
        if (found == null) {
            return new Entry(advised.index(), State.MISSING, "run apply.sql");
        }
        if (!found.table().equals(advised.table()) || !source.hasIndex(advised.index(), advised.sql())) {
            return new Entry(
                    advised.index(),
                    State.DIFFERENT,
                    "an index with another definition has this name; rename it, and run apply.sql");
        }
        if (!found.valid()) {
            return new Entry(
                    advised.index(),
                    State.INVALID,
                    "its build failed or is still running; if it failed, drop it and run apply.sql again");
        }
        if (found.scans() == Activity.UNCOUNTED) {
            return new Entry(
                    advised.index(), State.PRESENT, Figures.bytes(found.bytes()) + "; this engine counts no scans");
        }
        return found.scans() > 0
                ? new Entry(
                        advised.index(),
                        State.USED,
                        Figures.count(found.scans(), "scan", "scans") + ", " + Figures.bytes(found.bytes()))
                : new Entry(
                        advised.index(),
                        State.UNUSED,
                        "no scan counted on this server yet"
                                + (advised.needsRewrite() ? "; it serves only the rewritten statement" : ""));
    }
}
