package dev.sqlverdict.postgres.shape;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.postgres.catalog.ActivityReader;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnly;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;

/** Reads as much of a source's activity as the rung allows. */
public final class Counters {
    private static final String INVALID_INDEXES = """
            SELECT nspname, index.relname, indexed.relname FROM pg_index
            JOIN pg_class index ON index.oid = indexrelid JOIN pg_class indexed ON indexed.oid = indrelid
            JOIN pg_namespace ON pg_namespace.oid = index.relnamespace WHERE NOT indisvalid""";

    private Counters() {}

    /** The counters are statistics, which the synthetic rung may not read. It learns only which indexes are invalid. */
    public static Activity read(Login source, Filling filling) {
        if (filling instanceof Filling.Empty) {
            return Activity.UNKNOWN;
        } else if (!(filling instanceof Filling.Synthetic)) {
            return ActivityReader.read(source);
        }
        List<Map.Entry<Name, Activity.OfIndex>> invalid = ReadOnly.read(
                source,
                session -> session.query(
                        INVALID_INDEXES,
                        row -> Map.entry(
                                new Name(row.getString(1), row.getString(2)),
                                new Activity.OfIndex(new Name(row.getString(1), row.getString(3)), false, 0, 0))));
        return new Activity(Map.of(), ImmutableMap.copyOf(invalid), null, false);
    }
}
