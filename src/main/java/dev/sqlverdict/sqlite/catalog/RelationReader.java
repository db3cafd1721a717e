package dev.sqlverdict.sqlite.catalog;

import dev.sqlverdict.analysis.ParsedIndex;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table or view, from the pragmas and from what only its CREATE statement tells. */
final class RelationReader {
    private final SqliteConnection database;
    private final Name name;
    /** Empty for a virtual table. */
    private final Optional<CreateHeader> header;

    RelationReader(SqliteConnection database, Name name, String sql) {
        this.database = database;
        this.name = name;
        header = SqlParser.createHeader(Dialect.SQLITE.standard(sql), Dialect.SQLITE);
    }

    /** @param sizes the bytes of each table and index; none if no row may be read */
    Table read(Map<Name, Long> sizes) {
        Optional<String> query =
                header.filter(each -> each.kind() == CreateHeader.Kind.VIEW).map(CreateHeader::bodyText);
        boolean view = query.isPresent();
        List<Column> declared = columns();
        List<Index> indexes = view ? List.of() : indexes(declared, sizes);
        long bytes = sizes.getOrDefault(name, 0L);
        long rows = bytes == 0 ? 0 : database.number("SELECT count(*) FROM " + name.sql());
        return new Table(
                name,
                view ? Table.Kind.VIEW : Table.Kind.TABLE,
                rows == 0 ? declared : ColumnSampler.withStatistics(database, name, declared, rows, bytes),
                indexes.stream()
                        .flatMap(index -> key(index, declared).stream())
                        .distinct()
                        .toList(),
                new ForeignKeyReader(database, name).read(bytes > 0),
                header.map(each -> each.columns().checks()).orElse(List.of()),
                indexes,
                rows,
                bytes,
                null,
                null,
                query.orElse(null),
                false,
                false);
    }

    private List<Column> columns() {
        List<String> rowid = rowidAlias();
        return database.query(
                "SELECT name, type, \"notnull\", hidden FROM pragma_table_xinfo(?) WHERE hidden <> 1",
                row -> {
                    String column = stored(row.getString("name"));
                    return new Column(
                            column,
                            Affinity.declared(row.getString("type")),
                            !row.getBoolean("notnull") && !rowid.contains(column),
                            row.getInt("hidden") > 1,
                            collation(column),
                            null);
                },
                name.name());
    }

    private @Nullable String collation(String column) {
        return header.map(each -> each.columns().collations().get(column))
                .filter(collation -> !collation.equals("binary"))
                .orElse(null);
    }

    /** A primary key without an index of its own is the rowid. */
    private List<String> rowidAlias() {
        return database.number("SELECT count(*) FROM pragma_index_list(?) WHERE origin = 'pk'", name.name()) > 0
                ? List.of()
                : primaryKey(database, name);
    }

    static List<String> primaryKey(SqliteConnection database, Name table) {
        return database.query(
                "SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk",
                row -> stored(row.getString(1)),
                table.name());
    }

    private List<Index> indexes(List<Column> columns, Map<Name, Long> sizes) {
        List<Index> indexes = new ArrayList<>();
        for (String column : rowidAlias()) {
            IndexDefinition rowid = definition(List.of(IndexDefinition.Key.ascending(Quoting.identifier(column))));
            indexes.add(new Index(ObjectNames.primaryKey(name), rowid, true, true, true, 0, null));
        }
        indexes.addAll(database.query(
                """
                SELECT list.name, list."unique", entry.sql, entry.name IS NULL AS is_table
                FROM pragma_index_list(?) list LEFT JOIN sqlite_schema entry ON entry.name = list.name
                ORDER BY list.origin <> 'pk', list.name""",
                row -> {
                    Name index = ObjectNames.of(row.getString("name"));
                    String sql = row.getString("sql");
                    return new Index(
                            row.getBoolean("is_table") ? ObjectNames.primaryKey(name) : index,
                            sql == null
                                    ? definition(constraintKeys(index, columns))
                                    : ParsedIndex.of(sql, Dialect.SQLITE).on(name),
                            row.getBoolean("unique"),
                            sql == null,
                            true,
                            sizes.getOrDefault(index, 0L),
                            null);
                },
                name.name()));
        return indexes;
    }

    private List<IndexDefinition.Key> constraintKeys(Name index, List<Column> columns) {
        return database.query(
                "SELECT name, coll, \"desc\" FROM pragma_index_xinfo(?) WHERE key",
                row -> {
                    String column = stored(row.getString("name"));
                    String collation = stored(row.getString("coll"));
                    boolean own = collation.equals(collationOf(column, columns));
                    boolean desc = row.getBoolean("desc");
                    return new IndexDefinition.Key(
                            Quoting.identifier(column), own ? null : collation, null, desc, desc);
                },
                index.name());
    }

    private IndexDefinition definition(List<IndexDefinition.Key> keys) {
        return new IndexDefinition(name, IndexDefinition.BTREE, keys, List.of(), null, null);
    }

    /** Returns the unique key that an index enforces. Values that differ under another collation may be equal. */
    private static Optional<List<String>> key(Index index, List<Column> columns) {
        List<String> names = index.definition().keys().stream()
                .flatMap(key -> key
                        .column()
                        .filter(column -> key.collation() == null
                                || Arrays.asList("binary", key.collation()).contains(collationOf(column, columns)))
                        .stream())
                .toList();
        boolean coversAllRows = index.unique() && index.definition().predicate() == null;
        return coversAllRows && names.size() == index.definition().keys().size()
                ? Optional.of(names)
                : Optional.empty();
    }

    private static String collationOf(String name, List<Column> columns) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .flatMap(column -> Stream.ofNullable(column.collation()))
                .findFirst()
                .orElse("binary");
    }

    private static String stored(String text) {
        return Dialect.SQLITE.storedName(text);
    }
}
