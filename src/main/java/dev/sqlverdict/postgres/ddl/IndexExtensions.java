package dev.sqlverdict.postgres.ddl;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.IndexDefinition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Knows the contrib extensions that add index methods and operator classes. */
final class IndexExtensions {
    static final List<String> ALL = List.of("pg_trgm", "btree_gin", "btree_gist", "bloom");

    private IndexExtensions() {}

    /** Returns the extensions that the index needs. Its proposal may omit one that the sandbox already had. */
    static Stream<String> neededBy(IndexDefinition index, Catalog catalog) {
        return index.method().equals("bloom")
                ? Stream.of("bloom")
                : index.keys().stream().flatMap(key -> neededBy(key, index, catalog).stream());
    }

    private static Optional<String> neededBy(IndexDefinition.Key key, IndexDefinition index, Catalog catalog) {
        String operatorClass = key.operatorClass();
        if (operatorClass != null) {
            return operatorClass.contains("_trgm_ops") ? Optional.of("pg_trgm") : Optional.empty();
        }
        return catalog.table(index.table())
                .flatMap(table -> key.column().flatMap(table::column))
                .filter(column -> switch (column.type().family()) {
                    case ARRAY, JSON, RANGE, OTHER -> false;
                    default -> true;
                })
                .map(column -> "btree_" + index.method())
                .filter(ALL::contains);
    }
}
