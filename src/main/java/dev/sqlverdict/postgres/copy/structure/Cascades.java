package dev.sqlverdict.postgres.copy.structure;

import dev.sqlverdict.postgres.connect.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tables that writes reach without naming them, as far as they have been looked up. */
final class Cascades {
    private record Effect(ObjectId table, Mention write) {}

    private final Map<Effect, List<Link>> links = new HashMap<>();

    void lookUp(Session source, ObjectId table, Mention write) {
        links.computeIfAbsent(
                new Effect(table, write),
                unknown -> source.query(
                        Session.resource(Cascades.class, "cascades.sql"),
                        row -> new Link(
                                row.getBoolean("written") ? Link.Kind.WRITES : Link.Kind.READS,
                                0,
                                ObjectId.relation(row.getLong("oid")),
                                0),
                        table.oid(),
                        write.deletes(),
                        write.assigned().toArray(String[]::new)));
    }

    List<Link> links(ObjectId table, Mention write) {
        return links.getOrDefault(new Effect(table, write), List.of());
    }
}
