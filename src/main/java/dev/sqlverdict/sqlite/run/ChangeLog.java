package dev.sqlverdict.sqlite.run;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Records the rows that a write changes in any table. It uses temporary triggers, which the rollback removes. */
final class ChangeLog {
    private ChangeLog() {}

    /** Call it before the write, within its transaction. */
    static void start(SqliteConnection database, String sql) {
        database.execute("CREATE TEMP TABLE sqlverdict_changes (written_table, written_row)");
        List<Dml> writes =
                SqlParser.statementOrOpaque(sql, Dialect.SQLITE).root().all(Dml.class);
        List<Name> tables = OpenedBTree.by(sql, database).stream()
                .filter(OpenedBTree::written)
                .map(OpenedBTree::table)
                .filter(table -> !table.name().startsWith("sqlite_"))
                .distinct()
                .toList();
        for (Name table : tables) {
            List<String> all = database.texts("SELECT name FROM pragma_table_info(?)", table.name());
            // A new rowid depends on the order of the rows, and a default may read the clock or be random.
            List<String> unpredictable = database.texts(
                    "SELECT name FROM pragma_table_info(?) WHERE dflt_value IS NOT NULL OR (pk AND upper(type) = 'INTEGER')",
                    table.name());
            List<String> inserted = all.stream()
                    .filter(column -> !unpredictable.contains(column) || suppliesValue(writes, table, column))
                    .toList();
            createTrigger(database, table, "INSERT", logStatement(table, "+", "new", inserted));
            createTrigger(
                    database,
                    table,
                    "UPDATE",
                    logStatement(table, "-", "old", all) + logStatement(table, "+", "new", all));
            createTrigger(database, table, "DELETE", logStatement(table, "-", "old", all));
        }
    }

    /** The changes in order, as result rows of this width. */
    static List<List<@Nullable String>> read(SqliteConnection database, int width) {
        return database.query(
                "SELECT * FROM sqlverdict_changes ORDER BY 1, 2",
                row -> StatementRunner.change(width, row.getString(1), row.getString(2)));
    }

    private static boolean suppliesValue(List<Dml> writes, Name table, String column) {
        return writes.stream()
                .filter(write -> write.target().tableName().orElseThrow().name().equals(table.name()))
                .map(Dml::listedColumns)
                .anyMatch(listed -> listed.isEmpty() || listed.contains(Dialect.SQLITE.storedName(column)));
    }

    private static void createTrigger(SqliteConnection database, Name table, String verb, String body) {
        database.execute("CREATE TEMP TRIGGER %s AFTER %s ON main.%s BEGIN %s END"
                .formatted(Quoting.identifier("sqlverdict " + verb + " " + table.name()), verb, table.sql(), body));
    }

    private static String logStatement(Name table, String sign, String version, List<String> columns) {
        String row = columns.stream()
                .map(column -> "quote(" + version + "." + Quoting.identifier(column) + ")")
                .collect(joining(" || ',' || "));
        return "INSERT INTO sqlverdict_changes VALUES (%s, '%s(' || %s || ')');"
                .formatted(Quoting.literal(table.sql()), sign, columns.isEmpty() ? "''" : row);
    }
}
