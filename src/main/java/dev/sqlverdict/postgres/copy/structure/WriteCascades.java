package dev.sqlverdict.postgres.copy.structure;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Looks up and caches the tables that a write reaches without naming them, as through foreign keys. */
final class WriteCascades {
    private record Effect(ObjectId table, NameMention write) {}

    /**
     * Gives an upper bound on the tables reached by writes that were never looked up.
     *
     * @param keys the names of all columns to which foreign keys refer
     */
    record Outline(List<String> keys, List<Reached> tables) {
        static final Outline NONE = new Outline(List.of(), List.of());
    }

    /** Lists what any write to the table reaches, and what a write reaches that deletes rows or changes keys. */
    record Reached(ObjectId table, List<Dependency> always, List<Dependency> throughKeys) {}

    private final Map<Effect, List<Dependency>> links = new HashMap<>();
    private final Outline outline;

    WriteCascades(Outline outline) {
        this.outline = outline;
    }

    static Outline outline(Session source, List<ObjectId> tables) {
        List<String> keys = source.query(
                "SELECT DISTINCT attname FROM pg_constraint JOIN pg_attribute ON attrelid = confrelid AND attnum = ANY (confkey) ORDER BY 1",
                row -> row.getString(1));
        return new Outline(
                keys,
                tables.stream()
                        .map(table -> new Reached(
                                table, read(source, table, false, List.of()), read(source, table, true, keys)))
                        .filter(reached -> reached.throughKeys().size() > 1)
                        .toList());
    }

    Outline outline() {
        return outline;
    }

    void lookUp(Session source, ObjectId table, NameMention write) {
        links.computeIfAbsent(
                new Effect(table, write), unknown -> read(source, table, write.deletes(), write.assigned()));
    }

    List<Dependency> links(ObjectId table, NameMention write) {
        if (write.use() != NameMention.Use.WRITTEN || links.containsKey(new Effect(table, write))) {
            return links.getOrDefault(new Effect(table, write), List.of());
        }
        boolean throughKeys = write.deletes() || outline.keys().stream().anyMatch(write.assigned()::contains);
        return outline.tables().stream()
                .filter(reached -> reached.table().equals(table))
                .flatMap(reached -> (throughKeys ? reached.throughKeys() : reached.always()).stream())
                .toList();
    }

    private static List<Dependency> read(Session source, ObjectId table, boolean deletes, Collection<String> assigned) {
        return source.query(
                Resource.text(WriteCascades.class, "cascades.sql"),
                row -> new Dependency(
                        row.getBoolean("written") ? Dependency.Kind.WRITES : Dependency.Kind.READS,
                        0,
                        ObjectId.relation(row.getLong("oid")),
                        0),
                table.oid(),
                deletes,
                assigned.toArray(String[]::new));
    }
}
