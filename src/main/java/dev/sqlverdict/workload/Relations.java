package dev.sqlverdict.workload;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Phrase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables, views and functions that a statement reads rows from or writes to, by its text alone. */
final class Relations {
    private record Relation(String schema, String name, boolean function) {
        boolean isCatalog() {
            return schema.equals("information_schema") || (schema.isEmpty() ? name : schema).startsWith("pg_");
        }
    }

    private final List<Relation> relations = new ArrayList<>();

    Relations(Phrase statement) {
        Set<String> commonTables = new HashSet<>();
        for (Phrase level : statement.levels()) {
            for (int index = 0; index < level.size(); index++) {
                if (level.has(index, "as") && level.token(index + 1).isAny("(", "materialized", "not")) {
                    commonTables.add(level.token(index - (level.has(index - 1, "(") ? 2 : 1))
                            .name());
                } else if (startsTarget(level, index)) {
                    add(level.slice(
                            index + 1, index + (level.has(index + 2, "(") ? 2 : level.has(index + 4, "(") ? 4 : 5)));
                }
            }
            if (level.contains("select") || level.contains("update") || level.contains("delete")) {
                Clauses.in(level)
                        .forEach(query -> query.clause("from").split(",").forEach(this::add));
            }
            IntStream.range(0, level.size())
                    .filter(index -> level.has(index, "join"))
                    .forEach(index -> add(level.from(index + 1)));
        }
        relations.removeIf(relation -> relation.schema().isEmpty() && commonTables.contains(relation.name()));
    }

    /** The outermost one. */
    Optional<String> first() {
        return relations.stream().map(Relation::name).findFirst();
    }

    /** Those that the catalog knows. */
    Stream<Table> tables(Catalog catalog) {
        return relations.stream()
                .flatMap(relation ->
                        catalog
                                .resolve(relation.schema().isEmpty() ? null : relation.schema(), relation.name())
                                .stream());
    }

    /** False for a statement that reads only the catalog, or nothing. */
    boolean holdUserData() {
        return relations.stream().anyMatch(Relation::isCatalog)
                ? relations.stream().anyMatch(relation -> !relation.isCatalog() && !relation.function())
                : !relations.isEmpty();
    }

    private static boolean startsTarget(Phrase level, int index) {
        return level.token(index).isAny("into", "table")
                || (level.has(index, "update") && (index == 0 || level.has(index - 1, "(")));
    }

    private void add(Phrase item) {
        Phrase rest = item.from(item.token(0).isAny("only", "lateral") ? 1 : 0);
        if (rest.has(0, "(") && !rest.inner(0).token(0).isAny("select", "with", "values", "table")) {
            add(rest.inner(0));
        } else if (rest.token(0).isName()) {
            int name = rest.has(1, ".") ? 2 : 0;
            relations.add(new Relation(
                    name == 0 ? "" : rest.token(0).name(), rest.token(name).name(), rest.has(name + 1, "(")));
        }
    }
}
