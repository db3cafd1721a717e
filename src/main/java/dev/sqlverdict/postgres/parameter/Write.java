package dev.sqlverdict.postgres.parameter;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** What a statement reads, as a query that needs no right to write or lock, and the placeholders that it stores. */
final class Write {
    record Target(Table table, Column column) {}

    private final Catalog catalog;
    private final Map<String, Target> assigned = new LinkedHashMap<>();
    private final String query;

    Write(String sql, Catalog catalog) {
        this.catalog = catalog;
        this.query = asQuery(Phrase.of(withoutLocks(sql)));
    }

    String query() {
        return query;
    }

    /** The column for each placeholder that is written as it is. */
    Map<String, Target> assigned() {
        return assigned;
    }

    private String asQuery(Phrase statement) {
        int start = IntStream.range(0, statement.size())
                .filter(index -> statement.token(index).isAny("select", "insert", "update", "delete"))
                .findFirst()
                .orElse(0);
        String with = IntStream.range(0, start)
                .mapToObj(index -> statement.inner(index).token(0).isAny("insert", "update", "delete")
                        ? "(" + asQuery(statement.inner(index)) + ")"
                        : statement.slice(index, index + 1).text())
                .collect(joining(" ", "", " "));
        int returning = statement.find("returning");
        Phrase body = statement.slice(start, returning);
        String select = "SELECT " + statement.from(returning + 1) + " FROM ";
        if (body.has(0, "update")) {
            return with + select + update(body.from(1));
        } else if (body.has(0, "delete", "from")) {
            return with + select + rows(body.from(2), "using", body.from(2));
        } else if (body.has(0, "insert", "into")) {
            return with + select + insert(body.slice(2, body.find("on", "conflict")));
        }
        return with + statement.from(start);
    }

    private String update(Phrase body) {
        int set = body.find("set");
        Optional<Table> table = table(new Cursor(body));
        for (Phrase item : body.slice(set + 1, endOfList(body)).split(",")) {
            List<Phrase> values = item.has(0, "(") ? item.inner(item.size() - 1).split(",") : List.of(item.from(2));
            table.ifPresent(found -> assign(found, item.slice(0, 1).unwrapped().split(","), values));
        }
        return rows(body.slice(0, set), "from", body);
    }

    private String insert(Phrase body) {
        Cursor cursor = new Cursor(body);
        Optional<Table> table = table(cursor);
        if (cursor.accept("as")) {
            cursor.name();
        }
        String target = body.slice(0, body.size() - cursor.rest().size()).text();
        boolean listed = cursor.rest().has(0, "(") && cursor.rest().size() > 1;
        List<Phrase> names = listed ? cursor.group().split(",") : List.of();
        Phrase source = cursor.rest().from(cursor.rest().has(0, "overriding") ? 3 : 0);
        List<Phrase> rows = source.has(0, "values")
                ? source.from(1).split(",").stream().map(row -> row.inner(0)).toList()
                : List.of(source.slice(1, endOfList(source)));
        rows.forEach(row -> table.ifPresent(found -> assign(found, names, row.split(","))));
        return source.token(0).isAny("values", "default")
                ? target
                : target + ", (SELECT FROM (" + source + ") given) inserted";
    }

    /** The FROM list and the WHERE clause. */
    private static String rows(Phrase target, String otherTables, Phrase body) {
        int where = body.find("where");
        int others = clause(body, otherTables);
        return target.slice(0, Math.min(others, where)) + (others < where ? ", " + body.slice(others + 1, where) : "")
                + " " + body.from(where);
    }

    /** Without names, the values are for the table's columns in order. */
    private void assign(Table table, List<Phrase> names, List<Phrase> values) {
        List<Column> columns = names.isEmpty()
                ? table.columns()
                : names.stream()
                        .flatMap(name -> table.column(name.token(0).name()).stream())
                        .toList();
        for (int index = 0; index < Math.min(columns.size(), values.size()); index++) {
            Phrase value = values.get(index);
            if (value.token(0).kind() == Token.Kind.PLACEHOLDER && (value.size() == 1 || value.has(1, "::"))) {
                assigned.putIfAbsent(value.token(0).text(), new Target(table, columns.get(index)));
            }
        }
    }

    private Optional<Table> table(Cursor cursor) {
        cursor.accept("only");
        Cursor.Reference reference = cursor.reference();
        return catalog.resolve(reference.schema(), reference.name());
    }

    private static int endOfList(Phrase phrase) {
        return Math.min(clause(phrase, "from"), phrase.find("where"));
    }

    /** Where the keyword starts a clause, and is not part of IS DISTINCT FROM. */
    private static int clause(Phrase phrase, String keyword) {
        return IntStream.range(0, phrase.size())
                .filter(index -> phrase.has(index, keyword) && !phrase.has(index - 1, "distinct"))
                .findFirst()
                .orElse(phrase.size());
    }

    private static String withoutLocks(String sql) {
        Set<Token> dropped = new HashSet<>();
        for (Phrase level : Phrase.of(sql).levels()) {
            boolean locking = false;
            for (int index = 0; index < level.size(); index++) {
                Token token = level.token(index);
                locking = (token.is("for") && level.token(index + 1).isAny("update", "share", "no", "key"))
                        || (locking && !token.isAny("limit", "offset", "fetch", "returning", "on"));
                if (locking) {
                    dropped.add(token);
                }
            }
        }
        return Lexer.replace(sql, token -> dropped.contains(token) ? "" : token.text());
    }
}
