package dev.sqlverdict.postgres.run;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds and replaces the code in the CREATE statement of a routine. */
public final class DefinitionText {
    private DefinitionText() {}

    /** Returns a routine's code, which is the string after AS or else its SQL-standard body. */
    public static String body(String sql) {
        String body = routine(sql).map(CreateHeader::bodyText).orElse("");
        return isString(body) ? SqlWords.of(body).strings().get(0) : body;
    }

    /** Replaces the string after AS. A statement without such a string is returned unchanged. */
    public static String withBody(String sql, String body) {
        String tag = Stream.iterate("function", word -> word + "x")
                .filter(word -> !body.contains("$" + word))
                .map(word -> "$" + word + "$")
                .findFirst()
                .orElseThrow();
        return routine(sql)
                .filter(header -> isString(header.bodyText()))
                .map(CreateHeader::body)
                .map(span -> sql.substring(0, span.start()) + tag + body + tag + sql.substring(span.end()))
                .orElse(sql);
    }

    /** Applies the edit to both the statement and the code in its string. */
    public static String edited(String sql, UnaryOperator<String> edit) {
        return edit.apply(withBody(sql, edit.apply(body(sql))));
    }

    private static Optional<CreateHeader> routine(String sql) {
        return SqlParser.createHeader(sql, Dialect.POSTGRESQL)
                .filter(header -> header.kind() != CreateHeader.Kind.VIEW);
    }

    private static boolean isString(String text) {
        SqlWords words = SqlWords.of(text);
        return words.names().isEmpty() && words.strings().size() == 1;
    }
}
