package dev.sqlverdict.postgres.shape;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.postgres.catalog.ActivityReader;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;

/** Reads as much of a source's activity as the rung allows. */
public final class RungActivityReader {
    private static final String INVALID_INDEXES = """
            SELECT nspname, index.relname, indexed.relname FROM pg_index
            JOIN pg_class index ON index.oid = indexrelid JOIN pg_class indexed ON indexed.oid = indrelid
            JOIN pg_namespace ON pg_namespace.oid = index.relnamespace WHERE NOT indisvalid""";

    private RungActivityReader() {}

    /** The counters are statistics, which the synthetic rung may not read. It learns only which indexes are invalid. */
    public static ActivityCounters read(Login source, SandboxContents contents) {
        if (contents instanceof SandboxContents.Empty) {
            return ActivityCounters.UNKNOWN;
        } else if (!(contents instanceof SandboxContents.Synthetic)) {
            return ActivityReader.read(source);
        }
        List<Map.Entry<Name, ActivityCounters.OfIndex>> invalid = ReadOnlyAccess.read(
                source,
                session -> session.query(
                        INVALID_INDEXES,
                        row -> Map.entry(
                                new Name(row.getString(1), row.getString(2)),
                                new ActivityCounters.OfIndex(
                                        new Name(row.getString(1), row.getString(3)), false, 0, 0))));
        return new ActivityCounters(Map.of(), ImmutableMap.copyOf(invalid), null, false);
    }
}
