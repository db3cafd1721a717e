package dev.sqlverdict.postgres.stage;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Quoting;
import java.util.List;

/** Object identifiers, as catalog statements need them. */
record Oids(List<Long> values) {
    static final Oids NONE = new Oids(List.of());

    /** The first column of a query. */
    static Oids query(Session session, String sql, Object... parameters) {
        return new Oids(session.query(sql, row -> row.getLong(1), parameters));
    }

    /** An array's text form. */
    String text() {
        return values.stream().map(String::valueOf).collect(joining(",", "{", "}"));
    }

    /** To follow {@code =} in a condition. */
    String any() {
        return "ANY (" + Quoting.literal(text()) + "::oid[])";
    }
}
