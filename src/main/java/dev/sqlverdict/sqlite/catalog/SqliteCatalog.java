package dev.sqlverdict.sqlite.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads a whole database's catalog. */
public final class SqliteCatalog {
    /** The flag by which SQLite marks a function whose value depends on its arguments alone. */
    private static final int DETERMINISTIC = 0x800;

    private SqliteCatalog() {}

    /** Reads the catalog without reading any row of a table. */
    public static Catalog structure(SqliteConnection database, Consumer<String> notes) {
        return read(database, Map.of(), notes);
    }

    /** Reads the catalog with sizes and column statistics, for which it scans every table once. */
    public static Catalog withStatistics(SqliteConnection database, Consumer<String> notes) {
        return read(
                database,
                ImmutableMap.copyOf(database.query(
                        "SELECT name, pgsize FROM dbstat WHERE aggregate = TRUE",
                        row -> Map.entry(ObjectNames.of(row.getString(1)), row.getLong(2)))),
                notes);
    }

    public static long bytes(SqliteConnection database, String index) {
        return database.number("SELECT sum(pgsize) FROM dbstat WHERE name = ? AND aggregate = TRUE", index);
    }

    /** The tables that have rows in {@code sqlite_stat1}. */
    public static Set<Name> analyzed(SqliteConnection database) {
        return hasTable(database, "sqlite_stat1")
                ? Set.copyOf(database.query(
                        "SELECT tbl FROM sqlite_stat1 WHERE tbl IS NOT NULL", row -> ObjectNames.of(row.getString(1))))
                : Set.of();
    }

    public static boolean hasTable(SqliteConnection database, String table) {
        return database.number("SELECT count(*) FROM sqlite_schema WHERE name = ?", table) > 0;
    }

    private static Catalog read(SqliteConnection database, Map<Name, Long> sizes, Consumer<String> notes) {
        Map<Name, Table> tables = new LinkedHashMap<>();
        for (SchemaStatements.Entry entry : SchemaStatements.read(database).relations()) {
            Name name = ObjectNames.of(entry.name());
            try {
                tables.put(name, new RelationReader(database, name, entry.sql()).read(sizes));
            } catch (Failure failure) {
                SqliteConnection.rethrowIfFatal(failure);
                notes.accept("No advice is given for " + name + ": " + failure.getMessage() + ".");
            }
        }
        // A function that is also an aggregate, as max is, does not count as a deterministic scalar.
        Map<Name, Boolean> functions = ImmutableMap.copyOf(database.query(
                "SELECT name, min(type = 's' AND flags & ? > 0) FROM pragma_function_list GROUP BY name",
                row -> Map.entry(ObjectNames.of(row.getString(1)), row.getBoolean(2)),
                DETERMINISTIC));
        return new Catalog(tables, List.of(""), "UTC", functions, Dialect.SQLITE);
    }
}
