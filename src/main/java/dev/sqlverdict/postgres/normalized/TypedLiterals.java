package dev.sqlverdict.postgres.normalized;

import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.Set;

/**
 * Rewrites the forms that accept only a literal: {@code date $1} becomes {@code $1::date}, and {@code EXTRACT($1 FROM
 * x)} becomes a call. It reads tokens, because the text is not valid SQL yet, and because the tree keeps some parts,
 * such as a window's frame, only as text.
 */
final class TypedLiterals {
    /** Any other name directly before a placeholder is a type's. */
    private static final Set<String> BEFORE_A_VALUE = Functions.words("""
            all and any array as asymmetric between both by case content default distinct document else escape
            first for from groups having ilike in is join leading like limit next not of offset on operator or
            passing placing range ref returning rows select set similar some symmetric then to trailing using value
            values variadic version when where zone glob match regexp""");

    private static final String[] FIELDS = {"year", "month", "day", "hour", "minute", "second"};

    private TypedLiterals() {}

    static String asCasts(String sql) {
        TextEdits edits = new TextEdits(sql);
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                Phrase arguments = level.inner(index + 1);
                if (level.token(index).kind() == Token.Kind.PLACEHOLDER) {
                    cast(level, index, edits);
                } else if (level.has(index, "extract")
                        && arguments.token(0).kind() == Token.Kind.PLACEHOLDER
                        && arguments.has(1, "from")) {
                    edits.replace(level.token(index), "pg_catalog.extract");
                    edits.replace(arguments.token(0).end(), arguments.token(1).end(), ",");
                }
            }
        }
        return edits.result();
    }

    private static void cast(Phrase level, int index, TextEdits edits) {
        int start = typeStart(level, index);
        if (start == index) {
            return;
        }
        Token placeholder = level.token(index);
        String type = level.slice(start, index).text();
        int end = index;
        String replacement = placeholder.text() + "::" + type;
        if (level.has(start, "interval") && level.token(index + 1).isAny(FIELDS)) {
            end = level.has(index + 2, "to") ? index + 3 : index + 1;
            String fields = level.slice(index + 1, end + 1).text();
            // A cast would read the 3 of "interval '3' day" as seconds, and cut it down to no days.
            replacement = end == index + 1
                    ? "(" + placeholder.text() + " * interval '1' " + fields + ")"
                    : replacement + " " + fields;
        }
        edits.replaceApart(level.token(start).start(), level.token(end).end(), replacement);
    }

    /** Where the type's name before the index starts; the index itself if there is none. */
    private static int typeStart(Phrase level, int index) {
        int at = index - 1;
        if (level.has(at - 1, "time", "zone") && level.token(at - 2).isAny("with", "without")) {
            at -= 3;
        }
        if (level.has(at, "(")) {
            at--;
        }
        if (level.token(at).isAny("precision", "varying")) {
            at--;
        }
        Token name = level.token(at);
        if (!name.isName() || (name.kind() == Token.Kind.WORD && BEFORE_A_VALUE.contains(name.name()))) {
            return index;
        }
        return level.has(at - 1, ".") && level.token(at - 2).isName() ? at - 2 : at;
    }
}
