package dev.sqlverdict.postgres.run;

import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Finds and replaces the code in the CREATE statement of a routine. */
public final class DefinitionText {
    private DefinitionText() {}

    /** Returns a routine's code, which is the string after AS or else its SQL-standard body. */
    public static String body(String sql) {
        Phrase phrase = Phrase.of(sql);
        return quotedBody(sql)
                .map(Token::content)
                .orElseGet(() -> phrase.from(Math.min(phrase.find("begin", "atomic"), phrase.find("return")))
                        .text());
    }

    /** Replaces the string after AS. A statement without such a string is returned unchanged. */
    public static String withBody(String sql, String body) {
        String tag = Stream.iterate("function", word -> word + "x")
                .filter(word -> !body.contains("$" + word))
                .map(word -> "$" + word + "$")
                .findFirst()
                .orElseThrow();
        return quotedBody(sql)
                .map(token -> sql.substring(0, token.start()) + tag + body + tag + sql.substring(token.end()))
                .orElse(sql);
    }

    /** Applies the edit to both the statement and the code in its string. */
    public static String edited(String sql, UnaryOperator<String> edit) {
        return edit.apply(withBody(sql, edit.apply(body(sql))));
    }

    private static Optional<Token> quotedBody(String sql) {
        Phrase phrase = Phrase.of(sql);
        return Optional.of(phrase.token(phrase.find("as") + 1)).filter(token -> token.kind() == Token.Kind.STRING);
    }
}
