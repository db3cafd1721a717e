package dev.sqlverdict.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * An INSERT, UPDATE, DELETE or MERGE: a whole statement, or one of its WITH queries.
 *
 * @param with the WITH queries before it, with their keyword
 * @param body from its verb on
 */
public record Write(Phrase with, Phrase body) {
    /** The statement itself, unless it is a query. */
    public static Optional<Write> of(Phrase statement) {
        int verb = 0;
        if (statement.has(0, "with")) {
            // A verb is not reserved, and may also name a WITH query or one of its columns.
            verb = IntStream.range(1, statement.size())
                    .filter(index ->
                            !statement.token(index - 1).isAny("with", "recursive", ",", "set", "by", "cycle", "using"))
                    .filter(index ->
                            isVerb(statement, index) || statement.token(index).isAny("select", "values", "table"))
                    .findFirst()
                    .orElse(0);
        }
        return isVerb(statement, verb)
                ? Optional.of(new Write(statement.slice(0, verb), statement.from(verb)))
                : Optional.empty();
    }

    /** All that the statement holds. Only its outermost WITH may have any. */
    public static List<Write> within(Phrase enclosed) {
        Phrase statement = enclosed.unwrapped();
        Stream<Phrase> queries = IntStream.range(1, statement.has(0, "with") ? statement.size() : 0)
                .filter(index -> statement.token(index - 1).isAny("as", "materialized"))
                .mapToObj(statement::inner);
        return Stream.concat(queries, Stream.of(statement))
                .flatMap(each -> of(each).stream())
                .toList();
    }

    /** Whether any part of the statement has FOR UPDATE, FOR SHARE or one of their weaker forms. */
    public static boolean locksRows(Phrase statement) {
        return statement.levels().stream()
                .anyMatch(level -> level.contains("for", "update")
                        || level.contains("for", "share")
                        || level.contains("for", "no", "key", "update")
                        || level.contains("for", "key", "share"));
    }

    public boolean is(String verb) {
        return body.has(0, verb) || (verb.equals("insert") && body.has(0, "replace"));
    }

    /** The table or view that it writes to. */
    public Cursor.Reference target() {
        return atTarget().reference();
    }

    /** The name by which its expressions refer to the target. */
    public String alias() {
        Cursor cursor = atTarget();
        String name = cursor.reference().name();
        cursor.accept("*");
        Token next = cursor.rest().token(0);
        boolean bare = !is("insert") && next.isName() && !next.isAny("set", "using", "where", "returning");
        return cursor.accept("as") || bare ? cursor.name() : name;
    }

    /** The columns that an INSERT lists; none if it fills them by position. */
    public List<String> listed() {
        Cursor cursor = atTarget();
        cursor.reference();
        if (cursor.accept("as")) {
            cursor.name();
        }
        Phrase list = cursor.rest().inner(0).unwrapped();
        return list.token(0).isAny("select", "with", "values", "table") || list.has(0, "(")
                ? List.of()
                : firstNames(list);
    }

    private Cursor atTarget() {
        Cursor cursor = new Cursor(body.from((is("update") ? 1 : 2) + (body.has(1, "or") ? 2 : 0)));
        cursor.accept("only");
        return cursor;
    }

    private static List<String> firstNames(Phrase list) {
        return list.split(",").stream()
                .map(item -> item.token(0).name())
                .distinct()
                .toList();
    }

    private static boolean isVerb(Phrase phrase, int index) {
        return phrase.has(index, "insert", "into")
                || phrase.has(index, "insert", "or")
                || phrase.has(index, "replace", "into")
                || phrase.has(index, "merge", "into")
                || phrase.has(index, "delete", "from")
                || (phrase.has(index, "update") && phrase.from(index).contains("set"));
    }
}
