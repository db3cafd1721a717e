package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.sql.ClockReadings;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The text of two statements, with that of every view and routine that they may reach. */
final class ReachedCode {
    private static final Set<String> ZONE_WORDS =
            Set.of("timestamptz", "timetz", "timezone", "to_timestamp", "make_timestamptz", "date_trunc");

    private final Set<String> texts = new LinkedHashSet<>();
    private final List<Token> tokens = new ArrayList<>();

    ReachedCode(Scratch scratch, Catalog catalog, List<String> statements) {
        Deque<String> pending = new ArrayDeque<>(statements);
        while (!pending.isEmpty()) {
            String text = pending.remove();
            if (!texts.add(text)) {
                continue;
            }
            List<Token> code = Lexer.code(text);
            tokens.addAll(code);
            for (int index = 0; index < code.size(); index++) {
                String name = code.get(index).name();
                if (index + 1 < code.size() && code.get(index + 1).is("(")) {
                    pending.addAll(scratch.functionBodies(name));
                } else if (code.get(index).isName()) {
                    String schema = index >= 2 && code.get(index - 1).is(".")
                            ? code.get(index - 2).name()
                            : null;
                    catalog.resolve(schema, name).map(Table::definition).ifPresent(pending::add);
                }
            }
        }
    }

    boolean readsClock() {
        return texts.stream().anyMatch(ClockReadings::areIn);
    }

    /** Whether it names a type, function or SQLite modifier that works in the session's time zone. */
    boolean namesZone() {
        return IntStream.range(0, tokens.size()).anyMatch(index -> {
            Token token = tokens.get(index);
            return token.kind() == Token.Kind.STRING
                    ? Set.of("localtime", "utc").contains(Ascii.toLowerCase(token.value()))
                    : ZONE_WORDS.contains(token.name())
                            || (token.is("zone")
                                    && index >= 2
                                    && tokens.get(index - 2).isAny("with", "at"));
        });
    }

    boolean uses(String... words) {
        return tokens.stream().anyMatch(token -> token.isAny(words));
    }

    /** The names that stand within a {@code sum(...)}. */
    Set<String> summedNames() {
        return texts.stream()
                .flatMap(text -> Phrase.arguments(text, "sum", "total"))
                .flatMap(argument -> Lexer.code(argument.text()).stream())
                .filter(Token::isName)
                .map(Token::name)
                .collect(toImmutableSet());
    }
}
