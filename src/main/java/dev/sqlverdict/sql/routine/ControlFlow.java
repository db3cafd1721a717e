package dev.sqlverdict.sql.routine;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Follows PL/pgSQL code statement by statement, and knows the conditions under which the current one is reached. */
final class ControlFlow {
    /** For each open block, its headers so far. */
    private final Deque<String> open = new ArrayDeque<>();

    private final List<String> exits = new ArrayList<>();

    /** Advances to the next statement. */
    void enter(RoutineStatement statement) {
        for (Phrase header : statement.headers()) {
            if (header.has(0, "begin")) {
                open.addLast("");
            } else if (header.token(0).isAny("if", "case", "for", "foreach", "while", "loop")) {
                open.addLast(plain(header));
            } else if (!header.token(0).isAny("declare", "<<") && !open.isEmpty()) {
                open.addLast(open.removeLast() + plain(header));
            }
        }
        Phrase rest = statement.command();
        if (rest.has(0, "end")) {
            open.pollLast();
        } else if (rest.token(0).isAny("exit", "continue")) {
            exits.add(String.join("", open) + plain(rest));
        } else if (rest.has(0, "return")
                && !rest.token(1).isAny("next", "query")
                && !conditions().isEmpty()) {
            exits.add(conditions());
        }
    }

    /** Equal for two statements that stand under the same conditions and loops, after the same ways out. */
    String path() {
        return conditions() + exits;
    }

    /** The text without regard to its layout, its comments and the case of its words. */
    static String plain(Phrase phrase) {
        return Lexer.code(phrase.text()).stream()
                .map(token -> token.kind() == Token.Kind.WORD ? token.name() : token.text())
                .collect(joining(" "));
    }

    private String conditions() {
        return String.join("", open);
    }
}
