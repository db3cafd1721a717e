package dev.sqlverdict.postgres.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.ReadOnly;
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

    public static Activity read(Login source) {
        return ReadOnly.read(source, session -> {
            Map<Name, Activity.OfTable> tables = ImmutableMap.copyOf(session.query(
                    CatalogReader.withChunks("table-activity.sql"),
                    row -> Map.entry(
                            name(row, "name"),
                            new Activity.OfTable(
                                    row.getLong("inserted"),
                                    row.getLong("updated"),
                                    row.getLong("hot_updated"),
                                    row.getLong("deleted"),
                                    row.getLong("live_rows"),
                                    row.getLong("sequential_scans"),
                                    row.getLong("index_scans")))));
            Map<Name, Activity.OfIndex> indexes = ImmutableMap.copyOf(session.query(
                    CatalogReader.withChunks("index-activity.sql"),
                    row -> Map.entry(
                            name(row, "name"),
                            new Activity.OfIndex(
                                    name(row, "table_name"),
                                    row.getBoolean("valid"),
                                    row.getLong("scans"),
                                    row.getLong("bytes")))));
            return session.query(Resource.text(ActivityReader.class, "database-activity.sql"), row -> {
                        OffsetDateTime reset = row.getObject(1, OffsetDateTime.class);
                        return new Activity(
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
