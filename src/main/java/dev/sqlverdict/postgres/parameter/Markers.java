package dev.sqlverdict.postgres.parameter;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Stands in for placeholders while a statement is planned. A marker is a call that the planner cannot fold away, so the plan
 * shows where each one ends up, as a generic plan would, but no marker can be mistaken for the result of a subplan.
 */
final class Markers {
    private static final String PREFIX = "sqlverdict.placeholder_";

    /** A plan numbers the results of its subplans from {@code $0}, so a marker is read back with a leading zero. */
    private static final String READ_BACK = "$00";

    /** The tokens of {@code current_setting('name'::text, true)}. */
    private static final int PRINTED_TOKENS = 8;

    private Markers() {}

    /** With a marker of its type for each placeholder, which must be numbered. */
    static String mark(String sql, Map<String, DataType> types) {
        Map<String, String> markers = new HashMap<>();
        types.forEach((placeholder, type) -> markers.put(
                placeholder,
                " CAST(current_setting(" + Quoting.literal(PREFIX + placeholder.substring(1)) + ", true) AS "
                        + type.sql() + ")"));
        return Placeholders.fill(sql, markers);
    }

    /** An expression from a plan, with each marker as a single token. */
    static Phrase read(String printed) {
        List<Token> tokens = Lexer.code(printed);
        Map<Token, String> changes = new HashMap<>();
        for (int index = 0; index + PRINTED_TOKENS <= tokens.size(); index++) {
            String name = tokens.get(index + 2).value();
            if (tokens.get(index).is("current_setting") && name.startsWith(PREFIX)) {
                tokens.subList(index, index + PRINTED_TOKENS).forEach(token -> changes.put(token, ""));
                changes.put(tokens.get(index), READ_BACK + name.substring(PREFIX.length()));
            }
        }
        return Phrase.of(Lexer.replace(printed, token -> changes.getOrDefault(token, token.text())));
    }

    /** The placeholders in an expression that was read back, from left to right. */
    static List<String> in(Phrase phrase) {
        return Lexer.code(phrase.text()).stream()
                .flatMap(token -> placeholder(token).stream())
                .toList();
    }

    static Optional<String> placeholder(Token token) {
        return token.kind() == Token.Kind.PLACEHOLDER && token.text().startsWith(READ_BACK)
                ? Optional.of("$" + token.text().substring(READ_BACK.length()))
                : Optional.empty();
    }

    /** With each marker replaced by the SQL that the function gives for its placeholder. */
    static String fill(Phrase phrase, UnaryOperator<String> constant) {
        return Lexer.replace(
                phrase.text(), token -> placeholder(token).map(constant).orElse(token.text()));
    }

    /** Whether the expression needs the result of a subplan or a window, which a query of our own would not have. */
    static boolean needsPlan(Phrase phrase) {
        return Lexer.code(phrase.text()).stream()
                .anyMatch(token -> token.isAny("subplan", "initplan", "over")
                        || (token.kind() == Token.Kind.PLACEHOLDER
                                && placeholder(token).isEmpty()));
    }
}
