package dev.sqlverdict.sqlite.catalog;

import com.google.common.collect.Iterables;
import dev.sqlverdict.analysis.ParsedIndex;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.guard.LexicalRules;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The CREATE statements of a database's own objects, in an order in which they can be run. */
public record SchemaStatements(List<Entry> entries) {
    /** The type is {@code table}, {@code view}, {@code index} or {@code trigger}. */
    public record Entry(String type, String name, String sql) {}

    /** Reads all but SQLite's own tables, and the shadow tables that hold the contents of virtual tables. */
    public static SchemaStatements read(SqliteConnection database) {
        return new SchemaStatements(
                database.query("""
                SELECT type, name, sql FROM sqlite_schema
                WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
                  AND tbl_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
                ORDER BY type IN ('index', 'trigger'), rowid""", row -> new Entry(row.getString(1), row.getString(2), row.getString(3))));
    }

    public Optional<Entry> find(String type, Name name) {
        return entries.stream()
                .filter(entry -> entry.type().equals(type)
                        && ObjectNames.of(entry.name()).equals(name))
                .findFirst();
    }

    /** Whether the index is what the statement would make, whatever the layout, quoting and case of the two. */
    public boolean hasIndex(Name name, String createSql) {
        return find("index", name)
                .filter(stored -> structure(stored.sql()).equals(structure(createSql)))
                .isPresent();
    }

    private static List<String> structure(String createSql) {
        ParsedIndex index = ParsedIndex.of(createSql, Dialect.SQLITE);
        String body = index.on(ObjectNames.of(index.table().name())).body();
        return new LexicalRules(Dialect.SQLITE).words((index.command().unique() ? "UNIQUE " : "") + body);
    }

    public List<Entry> relations() {
        return entries.stream()
                .filter(entry -> Set.of("table", "view").contains(entry.type()))
                .toList();
    }

    /** Creates the objects of these types, with a note for each that needs the application's own extensions. */
    public void create(SqliteConnection database, Set<String> types, Consumer<String> notes) {
        for (Entry entry : Iterables.filter(entries, each -> types.contains(each.type()))) {
            try {
                // A snapshot's entries come from a file that anyone may have edited.
                if (SqlParser.leadingWords(entry.sql(), Dialect.SQLITE).indexOf("create") != 0) {
                    throw new Failure("its definition is no CREATE statement");
                }
                database.execute(entry.sql());
            } catch (Failure failure) {
                SqliteConnection.rethrowIfFatal(failure);
                notes.accept("The copy lacks the " + entry.type() + " " + ObjectNames.of(entry.name()) + ": "
                        + failure.getMessage() + ".");
            }
        }
    }
}
