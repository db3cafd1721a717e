package dev.sqlverdict.sql.routine;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Follows PL/pgSQL code statement by statement, and knows the conditions under which the current one is reached. */
final class Branches {
    /** For each open block, its headers so far. */
    private final Deque<String> open = new ArrayDeque<>();

    private final List<String> exits = new ArrayList<>();

    /** Takes the code up to the next semicolon, and returns its headers, such as {@code IF a THEN}, and then its statement. */
    List<Phrase> enter(Phrase part) {
        List<Phrase> pieces = new ArrayList<>();
        Phrase rest = part;
        for (int length = header(rest); length > 0; length = header(rest)) {
            Phrase header = rest.slice(0, length);
            if (header.has(0, "begin")) {
                open.addLast("");
            } else if (header.token(0).isAny("if", "case", "for", "foreach", "while", "loop")) {
                open.addLast(plain(header));
            } else if (!header.token(0).isAny("declare", "<<") && !open.isEmpty()) {
                open.addLast(open.removeLast() + plain(header));
            }
            pieces.add(header);
            rest = rest.from(length);
        }
        if (rest.has(0, "end")) {
            open.pollLast();
        } else if (rest.token(0).isAny("exit", "continue")) {
            exits.add(String.join("", open) + plain(rest));
        } else if (rest.has(0, "return")
                && !rest.token(1).isAny("next", "query")
                && !conditions().isEmpty()) {
            exits.add(conditions());
        }
        pieces.add(rest);
        return pieces;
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

    /** How many terms the header at the start has; 0 if there is none. */
    private static int header(Phrase code) {
        Token first = code.token(0);
        int last;
        if (first.isAny("begin", "declare", "else")) {
            last = code.has(1, "atomic") ? 1 : 0;
        } else if (first.isAny("if", "elsif", "elseif", "case", "when", "exception")) {
            last = code.find("then");
        } else if (first.isAny("for", "foreach", "while", "loop")) {
            last = code.find("loop");
        } else {
            last = first.is("<<") ? code.find(">>") : code.size();
        }
        return last < code.size() ? last + 1 : 0;
    }
}
