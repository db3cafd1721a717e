package dev.sqlverdict.proposal;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import java.util.List;

/** The reason for a refusal. It keeps the program's own words apart from parts that may hold a name or value. */
public sealed interface RefusalReason {
    /** Returns the whole reason on one line. */
    String text();

    /**
     * One of the guard's rules.
     *
     * @param template the program's own words, with {@code %s} for each part
     * @param parts names, or pieces of SQL
     */
    record Rule(String template, List<String> parts) implements RefusalReason {
        @Override
        public String text() {
            return inOneLine(Strings.lenientFormat(template, parts.toArray()));
        }
    }

    /** An engine's or parser's message, any word of which may come from the user's data. */
    record Quoted(String message, String sqlState) implements RefusalReason {
        @Override
        public String text() {
            return inOneLine(message);
        }
    }

    /** A quoted name may hold line breaks. */
    private static String inOneLine(String text) {
        return text.lines().collect(joining(" "));
    }
}
