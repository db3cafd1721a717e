package dev.sqlverdict.sql;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds and fills a statement's placeholders: {@code $1}, and {@code :name} with any of its signs. */
public final class Placeholders {
    private Placeholders() {}

    /** With each {@code ?} turned into {@code $1}, {@code $2} and so on, so that a rewrite can move or repeat it. */
    public static String numbered(String sql) {
        AtomicInteger count = new AtomicInteger();
        return Lexer.replace(
                sql,
                token -> token.kind() == Token.Kind.PLACEHOLDER && token.text().equals("?")
                        ? "$" + count.incrementAndGet()
                        : token.text());
    }

    /**
     * For PostgreSQL's SQL in which {@code @delta} is an absolute value, unless it is one of the given placeholders. A space is put
     * after the sign, so that every later reader sees the operator that the server sees.
     */
    public static String withAtOperators(String sql, Collection<String> placeholders) {
        if (sql.indexOf('@') < 0) {
            return sql;
        }
        return Lexer.replace(
                sql,
                token -> token.kind() == Token.Kind.PLACEHOLDER
                                && token.text().startsWith("@")
                                && !placeholders.contains(token.text())
                        ? "@ " + token.text().substring(1)
                        : token.text());
    }

    /** Each placeholder once: numbered ones by number, named ones in order of first use. */
    public static List<String> of(String sql) {
        return Lexer.code(sql).stream()
                .filter(token -> token.kind() == Token.Kind.PLACEHOLDER)
                .map(Token::text)
                .distinct()
                .sorted(Comparator.comparing(text -> new BigDecimal(isNumbered(text) ? text.substring(1) : "0")))
                .toList();
    }

    /** With each placeholder that the map knows replaced by its SQL text. */
    public static String fill(String sql, Map<String, String> values) {
        return Lexer.replace(
                sql,
                token -> token.kind() == Token.Kind.PLACEHOLDER
                        ? values.getOrDefault(token.text(), token.text())
                        : token.text());
    }

    public static boolean isNumbered(String placeholder) {
        return placeholder.length() > 1 && Character.isDigit(placeholder.charAt(1));
    }
}
