package dev.sqlverdict.postgres.ddl;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sqlverdict.sql.Quoting;
import java.util.List;
import java.util.stream.Stream;

/** A script that psql runs statement by statement on a live database, and that stops at the first error. */
final class PsqlScript {
    private final StringBuilder text = new StringBuilder();
    private final List<String> searchPath;

    PsqlScript(List<String> searchPath) {
        this.searchPath = searchPath;
    }

    /** Statements that block neither readers nor writers. */
    void add(Stream<String> statements) {
        String paragraph = statements.map(statement -> statement + ";\n").collect(joining());
        text.append(paragraph.isEmpty() ? "" : "\n" + paragraph);
    }

    /**
     * Statements that need a lock for a moment, and make others queue while they wait for it. A concurrent build must not
     * get this time-out: it waits for old transactions as a matter of course.
     */
    void addLocking(Stream<String> statements) {
        List<String> locking = statements.toList();
        if (!locking.isEmpty()) {
            add(Streams.concat(
                    Stream.of("SET lock_timeout = '5s'"), locking.stream(), Stream.of("SET lock_timeout = 0")));
        }
    }

    /**
     * Stops the script if one of the parts exists and meets the condition.
     *
     * @param condition over {@code pg_index} and {@code wanted_table}
     * @param message with {@code %} for the index
     */
    void failIf(List<IndexPart> parts, String condition, String message) {
        if (parts.isEmpty()) {
            return;
        }
        String rows = parts.stream()
                .map(part -> "(" + Quoting.literal(part.name().sql()) + ", "
                        + Quoting.literal(part.table().sql()) + ")")
                .collect(joining(",\n        "));
        String body = """

                DECLARE culprit text;
                BEGIN
                    SELECT wanted_index INTO culprit FROM (VALUES
                        %s
                    ) wanted (wanted_index, wanted_table) JOIN pg_index ON indexrelid = to_regclass(wanted_index)
                    WHERE %s;
                    IF FOUND THEN RAISE %s, culprit; END IF;
                END\s""".formatted(rows, condition, Quoting.literal(message));
        String tag = "$check$";
        for (int attempt = 2; body.contains(tag); attempt++) {
            tag = "$check" + attempt + "$";
        }
        add(Stream.of("DO " + tag + body + tag));
    }

    String text() {
        return text.isEmpty()
                ? "-- There is nothing to change in the database.\n"
                : """
                -- Run this with psql -f, outside a transaction. If it stops half-way, it can be run again.
                \\set ON_ERROR_STOP on
                SET client_encoding = 'UTF8';
                SET standard_conforming_strings = on;
                SET statement_timeout = 0;
                SET lock_timeout = 0;
                SET search_path = %s;
                %s""".formatted(searchPath.isEmpty() ? "''" : Quoting.identifiers(searchPath), text);
    }
}
