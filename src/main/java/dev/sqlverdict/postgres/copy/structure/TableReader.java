package dev.sqlverdict.postgres.copy.structure;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.SourceTable.Field;
import dev.sqlverdict.postgres.copy.structure.SourceTable.Form;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/** Reads tables with their columns from the source's catalog. */
final class TableReader {
    private TableReader() {}

    static List<SourceTable> read(Session source, List<ObjectId> ids) {
        long[] oids = DependencyGraph.oids(ids);
        ListMultimap<Long, Field> fields = ImmutableListMultimap.copyOf(source.query(
                Resource.text(TableReader.class, "columns.sql"),
                row -> Map.entry(row.getLong("attrelid"), field(row)),
                oids));
        return source.query(
                Resource.text(TableReader.class, "tables.sql"),
                row -> table(row, fields.get(row.getLong("oid"))),
                oids);
    }

    private static Field field(ResultSet row) throws SQLException {
        return new Field(
                row.getInt("attnum"),
                row.getString("name"),
                row.getString("type"),
                row.getString("clauses"),
                Session.strings(row, "options"),
                row.getBoolean("generated"),
                row.getBoolean("local"),
                row.getBoolean("readable"),
                row.getBoolean("portable_binary"));
    }

    private static SourceTable table(ResultSet row, List<Field> fields) throws SQLException {
        Form form =
                switch (row.getString("kind")) {
                    case "p" -> Form.PARTITIONED;
                    case "m" -> row.getBoolean("populated") ? Form.MATERIALIZED : Form.NOT_POPULATED;
                    default -> row.getBoolean("unlogged") ? Form.UNLOGGED : Form.PLAIN;
                };
        return new SourceTable(
                ObjectId.relation(row.getLong("oid")),
                new Name(row.getString("schema"), row.getString("name")),
                form,
                List.copyOf(fields),
                row.getString("clauses"),
                Session.strings(row, "attachments"),
                new SourceTable.Access(
                        row.getBoolean("schema_usable"),
                        row.getBoolean("filtered"),
                        row.getString("readable_ancestor"),
                        row.getString("partition_constraint"),
                        row.getString("grant_on")),
                new SourceTable.Size(
                        row.getLong("file"),
                        row.getLong("bytes"),
                        row.getLong("index_bytes"),
                        row.getLong("pages"),
                        row.getDouble("estimated_rows"),
                        row.getDouble("visible_share")));
    }
}
