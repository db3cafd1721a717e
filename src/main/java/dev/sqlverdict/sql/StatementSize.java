package dev.sqlverdict.sql;

import dev.sqlverdict.sql.lex.Lexer;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Limits the size of a query or change. Its number of tokens decides the time and memory of every later stage. */
public final class StatementSize {
    public static final int MAX_CHARACTERS = 1 << 20;
    private static final int MAX_TOKENS = 200_000;

    private StatementSize() {}

    /** Returns the reason for refusing the statement if it is too large. */
    public static Optional<String> excess(String sql) {
        if (sql.length() > MAX_CHARACTERS) {
            return Optional.of("the statement is longer than " + MAX_CHARACTERS + " characters");
        }
        return sql.length() > MAX_TOKENS && hasTooManyTokens(sql)
                ? Optional.of("the statement is longer than " + MAX_TOKENS + " words, constants and signs")
                : Optional.empty();
    }

    private static boolean hasTooManyTokens(String sql) {
        Lexer lexer = new Lexer(sql, 0, Character::isWhitespace);
        return Stream.generate(lexer::next)
                .takeWhile(Objects::nonNull)
                .skip(MAX_TOKENS)
                .findAny()
                .isPresent();
    }
}
