package dev.sqlverdict.postgres.stage;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Quoting;
import java.util.List;

/** Object identifiers, as catalog statements need them. */
record Oids(List<Long> values) {
    static final Oids NONE = new Oids(List.of());

    /** Runs a query and collects its first column. */
    static Oids query(Session session, String sql, Object... parameters) {
        return new Oids(session.query(sql, row -> row.getLong(1), parameters));
    }

    /** Returns the text form of an array of the identifiers. */
    String text() {
        return values.stream().map(String::valueOf).collect(joining(",", "{", "}"));
    }

    /** Returns {@code ANY (...)}, to follow {@code =} in a condition. */
    String any() {
        return "ANY (" + Quoting.literal(text()) + "::oid[])";
    }
}
