package dev.sqlverdict.workload;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Token;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a statement valid again after its constants were replaced by placeholders. A valid one stays as it is. */
final class Repair {
    /** What PostgreSQL 18 writes for the rest of a list of constants. */
    private static final String MORE_ITEMS = "/*, ... */";

    private Repair() {}

    /** No placeholder changes its name, though one may go. */
    static Statement of(Statement statement) {
        if (Placeholders.of(statement.sql()).isEmpty()) {
            return statement;
        }
        boolean withValues = statement.unfilled().isEmpty();
        String sql = withValues ? statement.sql() : withLists(statement.sql());
        sql = SharedExpressions.unified(
                sql,
                (one, other) -> !withValues
                        || statement.samples().stream()
                                .allMatch(values ->
                                        values.getOrDefault(one, one).equals(values.getOrDefault(other, other))));
        sql = TypedLiterals.asCasts(sql);
        sql = withValues
                ? TypeHints.forIntegers(
                        sql,
                        placeholder -> statement.samples().stream()
                                .allMatch(values -> Ints.tryParse(values.getOrDefault(placeholder, "")) != null))
                : TypeHints.added(sql);
        return renamed(statement, sql, Maps.toMap(Placeholders.of(sql), placeholder -> placeholder));
    }

    /** With its placeholders numbered from 1 on, as the server needs them. */
    static Statement withoutGaps(Statement statement) {
        Map<String, String> names = new LinkedHashMap<>();
        Placeholders.of(statement.sql()).forEach(placeholder -> names.put(placeholder, "$" + (names.size() + 1)));
        return renamed(statement, Placeholders.fill(statement.sql(), names), names);
    }

    static Iterator<String> unusedPlaceholders(String sql) {
        Set<String> used = Set.copyOf(Placeholders.of(sql));
        return Stream.iterate(1, number -> number + 1)
                .map(number -> "$" + number)
                .filter(name -> !used.contains(name))
                .iterator();
    }

    /** Three items stand for a list of unknown length, since one would be planned as an equality. */
    private static String withLists(String sql) {
        Iterator<String> unused = unusedPlaceholders(sql);
        Edits edits = new Edits(sql);
        List<Token> tokens = Lexer.tokens(sql);
        for (int index = 1; index < tokens.size(); index++) {
            Token before = tokens.get(index - 1);
            if (tokens.get(index).text().equals(MORE_ITEMS) && before.kind() == Token.Kind.PLACEHOLDER) {
                edits.replace(before.end(), tokens.get(index).end(), ", " + unused.next() + ", " + unused.next());
            }
        }
        return edits.result();
    }

    private static Statement renamed(Statement statement, String sql, Map<String, String> names) {
        List<Map<String, String>> samples = statement.samples().stream()
                .<Map<String, String>>map(values -> names.entrySet().stream()
                        .filter(name -> values.containsKey(name.getKey()))
                        .collect(ImmutableMap.toImmutableMap(
                                Map.Entry::getValue, name -> requireNonNull(values.get(name.getKey())))))
                .distinct()
                .toList();
        return statement.with(sql, samples);
    }
}
