package dev.sqlverdict.proposal;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A statement with the steps before it, which make, fill, index and analyze temporary tables.
 *
 * <pre>
 * CREATE TEMP TABLE totals ON COMMIT DROP AS SELECT customer_id, sum(total) FROM orders GROUP BY 1;
 * ANALYZE totals;
 * SELECT * FROM customers JOIN totals ON customer_id = id
 * </pre>
 */
public record Steps(List<Step> before, String last) {
    /**
     * One statement before the last.
     *
     * @param table the temporary table that it works on
     * @param columns those that it names for its query's, in parentheses; or empty
     * @param query what it fills the table with; empty if it adds no rows
     */
    public record Step(String sql, boolean creates, String table, String columns, String query) {
        /** Whether it makes a table and says nothing of its end. */
        public boolean outlastsCommit() {
            return creates && !Phrase.of(sql).contains("on", "commit");
        }
    }

    /** Throws a {@link Failure} if anything but a step stands before the last statement. */
    public static Steps of(String sql) {
        List<Phrase> parts = sql.indexOf(';') < 0 ? List.of() : Phrase.of(sql).split(";");
        if (parts.size() < 2) {
            return new Steps(List.of(), sql);
        }
        Set<String> temporary = new HashSet<>();
        List<Step> before = new ArrayList<>();
        for (Phrase part : parts.subList(0, parts.size() - 1)) {
            before.add(step(part, temporary).orElseThrow(() -> new Failure("a change must be a single statement")));
        }
        return new Steps(List.copyOf(before), parts.get(parts.size() - 1).text());
    }

    /** Whether a semicolon stands outside all parentheses, strings and comments. */
    public static boolean hasSeveralStatements(String sql) {
        return Phrase.of(sql).contains(";");
    }

    /** Whether it is a query with steps before it. */
    public static boolean isScript(String sql) {
        try {
            Steps steps = of(sql);
            return steps.any() && isQuery(steps.last());
        } catch (Failure other) {
            return false;
        }
    }

    public boolean any() {
        return !before.isEmpty();
    }

    /** The text with another statement after the same steps. */
    public String withLast(String other) {
        return Stream.concat(before.stream().map(Step::sql), Stream.of(other)).collect(joining(";\n"));
    }

    /** The text, in which a table that says nothing of its end goes with its transaction. */
    public String droppedOnCommit() {
        return Stream.concat(before.stream().map(Steps::droppedOnCommit), Stream.of(last))
                .collect(joining(";\n"));
    }

    private static String droppedOnCommit(Step step) {
        Phrase text = Phrase.of(step.sql());
        int place = Math.min(text.find("as"), text.find("tablespace"));
        return !step.outlastsCommit()
                ? step.sql()
                : (text.slice(0, place).text() + " ON COMMIT DROP "
                                + text.from(place).text())
                        .strip();
    }

    /** With a WITH query for each table. It tells what the whole reads and takes, and need not return the same. */
    public String asOneQuery() {
        Map<String, List<Step>> fillings = before.stream()
                .filter(step -> !step.query().isEmpty())
                .collect(groupingBy(Step::table, LinkedHashMap::new, toList()));
        return fillings.isEmpty()
                ? last
                : fillings.values().stream()
                        .map(steps -> Quoting.identifier(steps.get(0).table())
                                + steps.get(0).columns() + " AS ("
                                + steps.stream()
                                        .map(step -> "(" + step.query() + ")")
                                        .collect(joining(" UNION ALL ")) + ")")
                        .collect(joining(", ", "WITH ", " SELECT * FROM (" + last + ") AS last"));
    }

    /** Adds a table that it makes to the temporary ones. */
    public static boolean isStep(String sql, Set<String> temporary) {
        try {
            return step(Phrase.of(sql), temporary).isPresent();
        } catch (Failure malformed) {
            return false;
        }
    }

    static boolean isQuery(String sql) {
        return Lexer.code(sql).stream()
                .limit(1)
                .anyMatch(token -> token.isAny("select", "with", "values", "table", "("));
    }

    private static Optional<Step> step(Phrase phrase, Set<String> temporary) {
        Cursor cursor = new Cursor(phrase);
        if (cursor.accept("create", "temp", "table") || cursor.accept("create", "temporary", "table")) {
            cursor.accept("if", "not", "exists");
            String table = cursor.name();
            temporary.add(table);
            Phrase rest = cursor.rest();
            int last = phrase.size() - 1;
            if (phrase.has(last - 1, "with", "data")) {
                return step(phrase.slice(0, last - 1), temporary);
            } else if (phrase.has(last - 2, "with", "no", "data")) {
                return Optional.of(new Step(phrase.text(), true, table, "", ""));
            }
            return Optional.of(new Step(
                    phrase.text(),
                    true,
                    table,
                    columns(rest),
                    rest.from(rest.find("as") + 1).text()));
        }
        boolean inserts = cursor.accept("insert", "into");
        if (phrase.has(0, "create", "index") || phrase.has(0, "create", "unique", "index")) {
            cursor.take(phrase.find("on") + 1);
        } else if (!inserts && !cursor.accept("analyze")) {
            return Optional.empty();
        }
        Cursor.Reference table = cursor.reference();
        Phrase rest = cursor.rest();
        if (table.schema() != null
                || !temporary.contains(table.name())
                || (phrase.has(0, "analyze") && rest.contains(","))) {
            return Optional.empty();
        }
        String columns = inserts ? columns(rest) : "";
        String query = inserts
                ? rest.slice(columns.isEmpty() ? 0 : 1, rest.find("on", "conflict"))
                        .text()
                : "";
        return Optional.of(new Step(phrase.text(), false, table.name(), columns, query));
    }

    private static String columns(Phrase rest) {
        return rest.has(0, "(") && !isQuery(rest.inner(0).text())
                ? rest.slice(0, 1).text()
                : "";
    }
}
