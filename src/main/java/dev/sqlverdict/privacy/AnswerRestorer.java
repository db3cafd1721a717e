package dev.sqlverdict.privacy;

import com.google.common.base.Ascii;
import com.google.common.collect.Sets;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.privacy.ValueTokens.Value;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Token;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the real names and values into an answer. A value always comes back as one literal, whatever it holds. */
record AnswerRestorer(Pseudonyms names, ValueTokens values, NumberedLabels placeholders) {

    private static final Pattern WORD = Pattern.compile("\\w+");

    /** Restores the answer and records its literals, since the text will come back through the gate. */
    String sql(String answer) {
        String restored = edit(
                answer,
                0,
                position -> position.token().isName()
                        ? values.original(position.token().text())
                                .map(Value::sql)
                                .orElseGet(() -> names.restore(position.token()))
                        : value(position));
        values.answered(
                literals(restored, position -> !position.isStructural()),
                Sets.difference(
                        literals(restored, TokenPosition::isStructural),
                        literals(answer, TokenPosition::isStructural)));
        return restored;
    }

    String names(String answer) {
        return edit(answer, 0, position -> {
            Token token = position.token();
            if (!token.isName()) {
                return token.text();
            }
            return values.original(token.text()).isPresent() ? ":" + token.text() : names.restore(token);
        });
    }

    String values(String answer) {
        return edit(answer, 0, this::value);
    }

    String prose(String answer) {
        return WORD.matcher(answer)
                .replaceAll(word ->
                        Matcher.quoteReplacement(names.original(word.group()).orElseGet(() -> filled(word.group()))));
    }

    private String edit(String commented, int depth, Function<TokenPosition, String> restoring) {
        String answer = CommentFilter.replace(commented, names.dialect(), comment -> comment(comment, restoring));
        TextEdits edits = new TextEdits(answer);
        for (TokenPosition position : TokenPosition.all(answer, names.dialect())) {
            Token token = position.token();
            String real = QuotedRoutineCode.at(position, depth)
                    .map(routineCode -> QuotedRoutineCode.quoted(edit(routineCode.code(), depth + 1, restoring)))
                    .orElseGet(() -> restoring.apply(position));
            if (!real.equals(token.text())) {
                edits.replaceApart(token.start(), token.end(), real);
            }
        }
        return edits.result();
    }

    /** Keeps only a query file's directives. Any other comment would refer to pseudonyms. */
    private String comment(String text, Function<TokenPosition, String> restoring) {
        Matcher directive = CommentFilter.DIRECTIVE.matcher(text);
        if (!directive.matches()) {
            return " ";
        }
        String line = Ascii.equalsIgnoreCase(directive.group(1), "params")
                ? "-- params:"
                        + edit(CommentFilter.replace(directive.group(2), names.dialect(), comment -> " "), 0, restoring)
                : text;
        if (line.lines().count() > 1) {
            throw new Refusal("a value with a line break cannot stand in a params line");
        }
        return line;
    }

    private String value(TokenPosition position) {
        Token token = position.token();
        return switch (token.kind()) {
            case STRING -> string(token);
            case PLACEHOLDER ->
                placeholders
                        .original(token.text())
                        .or(() -> values.original(token.text().substring(1)).map(Value::sql))
                        .orElse(token.text());
            default -> token.text();
        };
    }

    private String string(Token token) {
        if (Value.of(token).verbatim()) {
            return token.text();
        }
        return values.original(token.value())
                .filter(Value::verbatim)
                .map(Value::text)
                .orElseGet(() -> Quoting.literal(filled(token.value())));
    }

    private String filled(String text) {
        return ValueTokens.TOKEN
                .matcher(text)
                .replaceAll(token -> Matcher.quoteReplacement(
                        values.original(token.group()).map(Value::text).orElse(token.group())));
    }

    /** Collects literals, also in bodies and params lines. It skips 0 and 1, which any answer has. */
    private Set<Value> literals(String sql, Predicate<TokenPosition> where) {
        Set<Value> literals = new HashSet<>();
        edit(sql, 0, position -> {
            Token token = position.token();
            if (token.isLiteral() && where.test(position) && !token.value().matches("[01]")) {
                literals.add(Value.of(token));
            }
            return token.text();
        });
        return literals;
    }
}
