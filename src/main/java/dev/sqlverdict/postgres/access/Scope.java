package dev.sqlverdict.postgres.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads the expressions that EXPLAIN prints from the point of view of one table. */
record Scope(Table table, Set<String> aliases) {
    private static final Set<String> SYSTEM_COLUMNS = Set.of("ctid", "tableoid", "xmin", "xmax", "cmin", "cmax");

    /** The text with this table's columns unqualified, so that only other tables' columns keep a qualifier. */
    Phrase localize(String text) {
        return localize(text, aliases);
    }

    static Phrase localize(String text, Set<String> aliases) {
        List<Token> tokens = Lexer.code(text);
        Set<Token> dropped = new HashSet<>();
        for (int index : qualifierPositions(tokens)) {
            if (aliases.contains(tokens.get(index).name())
                    && tokens.get(index + 2).isName()) {
                dropped.addAll(tokens.subList(index, index + 2));
            }
        }
        return Phrase.of(Lexer.replace(text, token -> dropped.contains(token) ? "" : token.text()));
    }

    /** This table's columns in a localized expression, with {@code *} for the whole row. */
    Set<String> columns(Phrase phrase) {
        List<Token> tokens = Lexer.code(phrase.text());
        Set<String> columns = new LinkedHashSet<>();
        boolean inType = false;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            inType = is(tokens, index - 1, "::") || (inType && isIdentifier(token));
            boolean field = is(tokens, index - 1, ".") || is(tokens, index - 2, "extract");
            if (inType || field || !isIdentifier(token) || is(tokens, index + 1, "(")) {
                continue;
            }
            if (!is(tokens, index + 1, ".")) {
                if (table.column(token.name()).isPresent() || SYSTEM_COLUMNS.contains(token.name())) {
                    columns.add(token.name());
                }
            } else if (aliases.contains(token.name())) {
                columns.add("*");
            }
        }
        return columns;
    }

    /** The key that a localized expression could be, if it is computed from this table's row and nothing else. */
    Optional<String> operand(Phrase phrase) {
        Phrase bare = phrase.unwrapped();
        Set<String> columns = columns(bare);
        if (columns.isEmpty()
                || !isSelfContained(bare)
                || columns.stream().anyMatch(name -> table.column(name).isEmpty())) {
            return Optional.empty();
        }
        return Optional.of(isRelabelled(bare) ? bare.slice(0, 1).unwrapped().text() : bare.text());
    }

    /** Whether a localized expression does without other tables, subplans and parameters. */
    static boolean isSelfContained(Phrase phrase) {
        return qualifiers(phrase.text()).isEmpty()
                && Lexer.code(phrase.text()).stream()
                        .noneMatch(token -> token.text().equals("SubPlan")
                                || token.text().equals("InitPlan")
                                || (token.kind() == Token.Kind.PLACEHOLDER
                                        && token.text().startsWith("$")));
    }

    /** The aliases whose columns the text names. */
    static Set<String> qualifiers(String text) {
        List<Token> tokens = Lexer.code(text);
        return qualifierPositions(tokens).stream()
                .map(index -> tokens.get(index).name())
                .collect(toImmutableSet());
    }

    /** A varchar has no operators of its own, so plans show it cast to text, and an index on the column serves. */
    private boolean isRelabelled(Phrase phrase) {
        Phrase name = phrase.slice(0, 1).unwrapped();
        return phrase.size() == 3
                && phrase.has(1, "::", "text")
                && name.size() == 1
                && table.column(name.token(0).name())
                        .filter(column ->
                                Set.of("varchar", "text").contains(column.type().base()))
                        .isPresent();
    }

    private static List<Integer> qualifierPositions(List<Token> tokens) {
        return IntStream.range(0, tokens.size() - 2)
                .filter(index -> tokens.get(index).isName() && is(tokens, index + 1, "."))
                .filter(index -> !is(tokens, index - 1, "::") && !is(tokens, index + 3, "("))
                .boxed()
                .toList();
    }

    /** The server prints keywords in capitals, and quotes any name that has one. */
    private static boolean isIdentifier(Token token) {
        return token.kind() == Token.Kind.QUOTED_NAME
                || (token.kind() == Token.Kind.WORD && token.text().equals(token.name()));
    }

    private static boolean is(List<Token> tokens, int index, String expected) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(expected);
    }
}
