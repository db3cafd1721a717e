package dev.sqlverdict.postgres.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds what an index loses when it is dropped and built again from its definition.
 *
 * @param tablespace its name as SQL, or null for the database's default
 * @param statements the statements that restore its comment, its CLUSTER mark and its statistics targets
 */
public record IndexProperties(@Nullable String tablespace, List<String> statements) {
    public static final IndexProperties NONE = new IndexProperties(null, List.of());

    /** Gives a row for each index that advice may drop. */
    public static final String QUERY =
            Resource.text(IndexProperties.class, "index-properties.sql").strip();

    /** Reads the properties of every index that has any. */
    public static Map<Name, IndexProperties> read(Session session) {
        return ImmutableMap.copyOf(session.query(
                "SELECT * FROM (" + QUERY + ") every WHERE tablespace IS NOT NULL OR statements <> '{}'",
                row -> Map.entry(
                        new Name(row.getString("schema"), row.getString("name")),
                        new IndexProperties(row.getString("tablespace"), Session.strings(row, "statements")))));
    }
}
