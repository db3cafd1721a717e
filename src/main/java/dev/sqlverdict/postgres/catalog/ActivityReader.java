package dev.sqlverdict.postgres.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Map;

/** Reads the source's counters of writes and scans. */
public final class ActivityReader {
    private ActivityReader() {}

    public static ActivityCounters read(Login source) {
        return ReadOnlyAccess.read(source, session -> {
            Map<Name, ActivityCounters.OfTable> tables = ImmutableMap.copyOf(session.query(
                    CatalogReader.withChunks("table-activity.sql"),
                    row -> Map.entry(
                            name(row, "name"),
                            new ActivityCounters.OfTable(
                                    row.getLong("inserted"),
                                    row.getLong("updated"),
                                    row.getLong("hot_updated"),
                                    row.getLong("deleted"),
                                    row.getLong("live_rows"),
                                    row.getLong("sequential_scans"),
                                    row.getLong("index_scans")))));
            Map<Name, ActivityCounters.OfIndex> indexes = ImmutableMap.copyOf(session.query(
                    CatalogReader.withChunks("index-activity.sql"),
                    row -> Map.entry(
                            name(row, "name"),
                            new ActivityCounters.OfIndex(
                                    name(row, "table_name"),
                                    row.getBoolean("valid"),
                                    row.getLong("scans"),
                                    row.getLong("bytes")))));
            return session.query(Resource.text(ActivityReader.class, "database-activity.sql"), row -> {
                        OffsetDateTime reset = row.getObject(1, OffsetDateTime.class);
                        return new ActivityCounters(
                                tables,
                                indexes,
                                reset == null ? null : reset.toInstant(),
                                row.getBoolean(2),
                                row.getBoolean(3),
                                Instant.now());
                    })
                    .get(0);
        });
    }

    private static Name name(ResultSet row, String column) throws SQLException {
        return new Name(row.getString("schema"), row.getString(column));
    }
}
