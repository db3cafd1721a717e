package dev.sqlverdict.workload;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the values of one {@code -- params:} line: SQL constants, by position or as {@code name = value}. */
final class ParameterLine {
    private ParameterLine() {}

    static Map<String, String> values(String line, List<String> placeholders) {
        List<Phrase> items = items(line);
        Map<String, String> values = new LinkedHashMap<>();
        for (int index = 0; index < items.size(); index++) {
            Phrase item = items.get(index);
            if (item.has(1, "=")) {
                Token key = item.token(0);
                values.put(key.isName() ? named(key.text(), placeholders) : key.text(), constant(item.from(2)));
            } else {
                boolean named = index < placeholders.size() && !Placeholders.isNumbered(placeholders.get(index));
                values.put(named ? placeholders.get(index) : "$" + (index + 1), constant(item));
            }
        }
        if (!values.keySet().equals(Set.copyOf(placeholders))) {
            throw new Failure("a params line gives " + listed(values.keySet()) + ", but the statement has "
                    + listed(placeholders));
        }
        return Collections.unmodifiableMap(values);
    }

    static List<Phrase> items(String line) {
        return Phrase.of(line).unwrapped().split(",");
    }

    private static String named(String name, List<String> placeholders) {
        return Stream.of("@" + name, "$" + name)
                .filter(placeholders::contains)
                .findFirst()
                .orElse(":" + name);
    }

    /** A bare word can only be meant as text. */
    private static String constant(Phrase value) {
        if (value.isEmpty() || value.contains(";")) {
            throw new Failure("a params line must hold constants separated by commas, such as 42, 'text', NULL");
        }
        Token first = value.token(0);
        boolean word = value.size() == 1
                && first.isName()
                && !first.isAny("null", "true", "false", "current_date", "current_timestamp", "localtimestamp");
        if (word) {
            return Quoting.literal(first.kind() == Token.Kind.WORD ? first.text() : first.name());
        }
        if (value.size() > 2 && first.kind() == Token.Kind.NUMBER && !value.has(1, "::")) {
            throw new Failure(
                    "the value " + value + " in a params line needs quotes: " + Quoting.literal(value.text()));
        }
        return value.text();
    }

    private static String listed(Collection<String> placeholders) {
        return placeholders.isEmpty() ? "no placeholder" : String.join(", ", placeholders);
    }
}
