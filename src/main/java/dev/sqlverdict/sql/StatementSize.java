package dev.sqlverdict.sql;

import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The largest query or change that is read. Every stage holds a statement's tokens, so their number decides its time and memory. */
public final class StatementSize {
    public static final int MAX_CHARACTERS = 1 << 20;
    private static final int MAX_TOKENS = 200_000;

    private StatementSize() {}

    /** Why the statement is refused, if it is too large. */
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
