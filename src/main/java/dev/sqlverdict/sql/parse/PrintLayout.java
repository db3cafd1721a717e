package dev.sqlverdict.sql.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sqlverdict.sql.Quoting;
import java.util.List;
import java.util.stream.Stream;

/** Breaks printed SQL into lines. Breaks stay markers until the end, so indenting cannot alter a multiline string. */
final class PrintLayout {
    static final String BREAK = "\0";
    private static final String INDENTED = BREAK + "  ";
    private static final int WIDTH = 100;
    private static final int SHORT = 80;

    private PrintLayout() {}

    /** Puts each part that is not empty on its own line. */
    static String lines(String... lines) {
        return joined(BREAK, lines);
    }

    /** Joins the parts that are not empty with spaces. */
    static String words(String... words) {
        return joined(" ", words);
    }

    private static String joined(String separator, String... parts) {
        return Stream.of(parts).filter(part -> !part.isEmpty()).collect(joining(separator));
    }

    /** Prints identifiers in parentheses, or nothing if there are none. */
    static String names(List<String> names) {
        return names.isEmpty() ? "" : "(" + Quoting.identifiers(names) + ")";
    }

    /** Puts the text in parentheses: on one line if it is short, and otherwise indented between them. */
    static String enclosed(String text) {
        return text.length() <= SHORT
                ? "(" + flat(text) + ")"
                : "(" + INDENTED + text.replace(BREAK, INDENTED) + BREAK + ")";
    }

    /** Joins the parts with commas, with as many on each line as fit. */
    static String list(List<String> parts) {
        StringBuilder text = new StringBuilder();
        int column = 0;
        for (String part : parts) {
            boolean fits = column + part.length() <= WIDTH;
            text.append(text.isEmpty() ? "" : fits ? ", " : "," + INDENTED).append(part.replace(BREAK, INDENTED));
            column = (fits ? column : 0) + part.length() + 2;
        }
        return text.toString();
    }

    /** Joins the parts with AND or OR: on one line if they are short, and otherwise each on its own. */
    static String junction(String operator, List<String> parts) {
        String line = String.join(" " + operator + " ", parts);
        return line.length() <= SHORT || parts.size() == 1
                ? line
                : parts.stream().map(part -> part.replace(BREAK, INDENTED)).collect(joining(INDENTED + operator + " "));
    }

    static String finished(String text) {
        return text.replace(BREAK, "\n");
    }

    static String flat(String text) {
        return String.join(" ", Splitter.on(BREAK).trimResults().split(text));
    }
}
