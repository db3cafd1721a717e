package dev.sqlverdict.postgres.script;

import dev.sqlverdict.analysis.ParsedIndex;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An index as the sandbox's catalog has it.
 *
 * @param constraint the name of the constraint that it backs
 * @param fixed whether it is a primary key, an exclusion constraint or a replica identity
 * @param part whether it belongs to a partitioned index
 */
record IndexState(
        long oid,
        Name name,
        long table,
        Name tableName,
        String sql,
        @Nullable String constraint,
        boolean fixed,
        boolean part) {
    static List<IndexState> all(Session owner) {
        return owner.query(
                Resource.text(IndexState.class, "indexes.sql"),
                row -> new IndexState(
                        row.getLong("oid"),
                        new Name(row.getString("schema"), row.getString("name")),
                        row.getLong("table_oid"),
                        new Name(row.getString("schema"), row.getString("table_name")),
                        row.getString("sql"),
                        row.getString("constraint_name"),
                        row.getBoolean("fixed"),
                        row.getBoolean("part")));
    }

    boolean unique() {
        return ParsedIndex.of(sql, Dialect.POSTGRESQL).command().unique();
    }

    IndexDefinition definition(Name on) {
        return ParsedIndex.of(sql, Dialect.POSTGRESQL).on(on);
    }

    String removal() {
        return constraint == null
                ? "DROP INDEX " + name.sql()
                : "ALTER TABLE " + tableName.sql() + " DROP CONSTRAINT " + Quoting.identifier(constraint);
    }
}
