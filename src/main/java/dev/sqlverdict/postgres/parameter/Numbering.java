package dev.sqlverdict.postgres.parameter;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A statement in the form that PREPARE takes: known values written in, and the other placeholders numbered from 1. */
final class Numbering {
    private final Map<String, String> originals = new HashMap<>();
    private final String sql;

    Numbering(String original, Map<String, String> known) {
        List<Token> tokens = Lexer.code(original);
        Set<Token> nullTests = new HashSet<>();
        Set<Token> listsAsTables = new HashSet<>();
        for (int index = 1; index + 1 < tokens.size(); index++) {
            if (tokens.get(index + 1).is("is") && tokens.get(index - 1).isAny("(", "where", "and", "or", "when")) {
                nullTests.add(tokens.get(index));
            } else if (tokens.get(index - 1).is("in") && tokens.get(index + 1).is("values")) {
                listsAsTables.add(tokens.get(index + 1));
            }
        }
        Set<String> typedElsewhere = tokens.stream()
                .filter(token -> !nullTests.contains(token))
                .map(Token::text)
                .collect(toImmutableSet());
        Map<String, String> numbers = new HashMap<>();
        sql = Lexer.replace(original, token -> {
            if (listsAsTables.contains(token)) {
                // A plan does not show what is in a VALUES list.
                return "";
            } else if (token.kind() != Token.Kind.PLACEHOLDER) {
                return token.text();
            } else if (known.containsKey(token.text())) {
                return " " + known.get(token.text());
            } else if (nullTests.contains(token) && typedElsewhere.contains(token.text())) {
                // In "$1 IS NULL OR id = $1", the server would settle on no type before it saw the column.
                return " 1";
            }
            String number = numbers.computeIfAbsent(token.text(), first -> "$" + (originals.size() + 1));
            originals.put(number, token.text());
            return " " + number;
        });
    }

    String sql() {
        return sql;
    }

    /** By the placeholders as the statement spelled them. */
    <T> Map<String, T> restore(Map<String, T> numbered) {
        Map<String, T> restored = new HashMap<>();
        numbered.forEach((number, value) -> restored.put(original(number), value));
        return restored;
    }

    Probe restore(Probe probe) {
        ParameterReader.Use use = probe.use();
        return new Probe(
                new ParameterReader.Use(
                        original(use.placeholder()), use.role(), use.operand(), use.table(), use.column()),
                probe.candidates(),
                probe.mentions());
    }

    private String original(String number) {
        return requireNonNull(originals.get(number));
    }
}
