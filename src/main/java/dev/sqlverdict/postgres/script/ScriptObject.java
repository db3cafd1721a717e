package dev.sqlverdict.postgres.script;

import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.lex.Phrase;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Describes the object that a statement of a script creates, changes or fills.
 *
 * @param kind the last word of its kind, such as {@code table} for a foreign table
 * @param name its name without the schema; empty for an object without one, such as a cast
 * @param partOf the relations that would behave differently without this statement
 */
record ScriptObject(String kind, String name, String label, List<Part> partOf) {
    /** The words that end a kind of object. Its name follows. */
    private static final Set<String> KINDS = SqlWords.of("""
            table view index function procedure aggregate type domain sequence trigger rule policy extension server
            wrapper language collation cast transform method class family operator statistics schema configuration
            dictionary parser template into copy update from""").bareNames();

    /** @param relation as SQL, with its schema if the script gives one */
    record Part(String relation, String name, boolean onlyForWrites) {}

    static ScriptObject of(Phrase statement) {
        int at = IntStream.range(0, statement.size())
                .filter(index -> KINDS.stream().anyMatch(statement.token(index)::is)
                        && !(statement.has(index, "operator")
                                && statement.token(index + 1).isAny("class", "family")))
                .findFirst()
                .orElse(0);
        String kind = statement.token(at).name();
        Phrase name = nameAt(statement.from(at + 1));
        String words = statement.slice(0, at + 1).text().toUpperCase(Locale.ROOT);
        return new ScriptObject(kind, last(name), (words + " " + name).strip(), partOf(statement, kind, name));
    }

    /** Returns the constraints and identity sequences that the statement also creates, which a dump names later. */
    static Stream<String> namesWithin(Phrase statement) {
        return statement.levels().stream()
                .flatMap(level -> IntStream.range(0, level.size())
                        .filter(index -> level.has(index, "constraint") || level.has(index - 1, "sequence", "name"))
                        .mapToObj(index -> last(nameAt(level.from(index + 1)))));
    }

    private static List<Part> partOf(Phrase statement, String kind, Phrase name) {
        if (statement.has(0, "alter", "table")) {
            // Without a constraint or its index, a table still holds and gives the same rows.
            return statement.contains("constraint") ? List.of() : parts(name, statement.contains("set", "default"));
        }
        return switch (kind) {
            case "trigger" -> parts(after(statement, "on"), true);
            case "rule" -> parts(after(statement, "to"), true);
            case "policy" -> parts(after(statement, "on"), false);
            // pg_dump breaks a cycle of dependencies with a view of NULLs, which it replaces later.
            case "view", "into", "copy", "update", "from" ->
                statement.has(0, "select") ? List.of() : parts(name, false);
            case "table" ->
                statement.contains("partition", "of")
                        ? parts(after(statement, "of"), false)
                        : statement.inner(statement.find("inherits") + 1).split(",").stream()
                                .flatMap(parent -> parts(parent, false).stream())
                                .toList();
            default -> List.of();
        };
    }

    private static List<Part> parts(Phrase name, boolean onlyForWrites) {
        return name.isEmpty() ? List.of() : List.of(new Part(name.text(), last(name), onlyForWrites));
    }

    private static Phrase after(Phrase statement, String word) {
        return nameAt(statement.from(statement.find(word) + 1));
    }

    private static Phrase nameAt(Phrase text) {
        int start = 0;
        while (text.token(start).isAny("if", "not", "exists", "only", "concurrently")) {
            start++;
        }
        boolean named = text.token(start).isName() && !text.token(start).isAny("on", "for");
        return text.slice(start, start + (!named ? 0 : text.has(start + 1, ".") ? 3 : 1));
    }

    private static String last(Phrase name) {
        return name.token(name.size() - 1).name();
    }
}
