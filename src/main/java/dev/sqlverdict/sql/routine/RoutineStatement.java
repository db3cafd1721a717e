package dev.sqlverdict.sql.routine;

import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;

/**
 * The SQL or PL/pgSQL code between two semicolons.
 *
 * @param headers the control flow that it starts with, such as {@code BEGIN} and {@code IF a THEN}
 * @param command what follows the headers
 */
public record RoutineStatement(Phrase whole, List<Phrase> headers, Phrase command) {
    /** Cuts a routine's code into statements. */
    public static List<RoutineStatement> split(Phrase code) {
        return code.split(";").stream().map(RoutineStatement::of).toList();
    }

    static RoutineStatement of(Phrase whole) {
        List<Phrase> headers = new ArrayList<>();
        Phrase rest = whole;
        for (int end = endOfHeader(rest); end < rest.size(); end = endOfHeader(rest)) {
            headers.add(rest.slice(0, end + 1));
            rest = rest.from(end + 1);
        }
        return new RoutineStatement(whole, headers, rest);
    }

    /** Returns the index of the leading header's last term, or at least the code's size if there is no header. */
    private static int endOfHeader(Phrase code) {
        Token first = code.token(0);
        if (first.isAny("begin", "declare", "else")) {
            return code.has(1, "atomic") ? 1 : 0;
        } else if (first.isAny("if", "elsif", "elseif", "case", "when", "exception")) {
            return code.find("then");
        } else if (first.isAny("for", "foreach", "while", "loop")) {
            return code.find("loop");
        }
        // A label has three terms, and so has an option such as #variable_conflict use_column.
        return first.isAny("<<", "#") ? 2 : code.size();
    }
}
