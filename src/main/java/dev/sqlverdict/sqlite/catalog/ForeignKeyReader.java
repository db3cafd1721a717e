package dev.sqlverdict.sqlite.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a table's foreign keys. SQLite enforces them only on request, so a key is valid if the rows obey it. */
record ForeignKeyReader(SqliteConnection database, Name table) {
    /** One column of a key. Without {@code to}, the key refers to its target's primary key. */
    private record Part(
            long id, Name target, String from, @Nullable String to) {}

    /** Returns the keys in the order of declaration, without those that refer to missing columns. */
    List<ForeignKey> read(boolean checkRows) {
        Map<Long, List<Part>> keys = database
                .query(
                        "SELECT id, \"table\", \"from\", \"to\" FROM pragma_foreign_key_list(?) ORDER BY id DESC, seq",
                        row -> new Part(
                                row.getLong(1), ObjectNames.of(row.getString(2)), row.getString(3), row.getString(4)),
                        table.name())
                .stream()
                .collect(groupingBy(Part::id, LinkedHashMap::new, toList()));
        Set<Long> broken = checkRows && !keys.isEmpty() ? broken(keys.keySet()) : Set.of();
        return keys.entrySet().stream()
                .map(each -> key(each.getValue(), !broken.contains(each.getKey())))
                .filter(this::hasTarget)
                .toList();
    }

    private Set<Long> broken(Set<Long> all) {
        try {
            return Set.copyOf(database.query(
                    "SELECT DISTINCT fkid FROM pragma_foreign_key_check(?)", row -> row.getLong(1), table.name()));
        } catch (StatementFailure refersToNoKey) {
            SqliteConnection.rethrowIfFatal(refersToNoKey);
            return all;
        }
    }

    private ForeignKey key(List<Part> parts, boolean validated) {
        Name target = parts.get(0).target();
        List<String> from =
                parts.stream().map(Part::from).map(Dialect.SQLITE::storedName).toList();
        List<String> to = parts.stream()
                .flatMap(part -> Stream.ofNullable(part.to()))
                .map(Dialect.SQLITE::storedName)
                .toList();
        return new ForeignKey(from, target, to.isEmpty() ? RelationReader.primaryKey(database, target) : to, validated);
    }

    private boolean hasTarget(ForeignKey key) {
        List<String> offered = database.query(
                "SELECT name FROM pragma_table_xinfo(?)",
                row -> Dialect.SQLITE.storedName(row.getString(1)),
                key.target().name());
        return key.columns().size() == key.targetColumns().size() && offered.containsAll(key.targetColumns());
    }
}
