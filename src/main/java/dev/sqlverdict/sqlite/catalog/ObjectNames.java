package dev.sqlverdict.sqlite.catalog;

import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import java.util.List;

/** Names SQLite's objects for the catalog: in lower case and without a schema, since a file has only one. */
public final class ObjectNames {
    private ObjectNames() {}

    public static Name of(String name) {
        return new Name("", Dialect.SQLITE.storedName(name));
    }

    /** Names the index that stands for the table's own order: the rowid's alias, or a WITHOUT ROWID key. */
    public static Name primaryKey(Name table) {
        return of(table.name() + "_primary_key");
    }

    /** Returns the columns of the {@linkplain #primaryKey primary key}, which every index holds. */
    public static List<String> primaryColumns(Table table) {
        return table.indexes().stream()
                .filter(index -> index.name().equals(primaryKey(table.name())))
                .flatMap(index -> index.definition().keys().stream())
                .flatMap(key -> key.column().stream())
                .toList();
    }
}
