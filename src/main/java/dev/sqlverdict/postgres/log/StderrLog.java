package dev.sqlverdict.postgres.log;

import dev.sqlverdict.sql.Lexer;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The stderr format, with any log_line_prefix. The server writes a message and its DETAIL in one piece, and starts each
 * further line with a tab.
 */
final class StderrLog implements LogFormat {
    private static final List<String> LABELS = List.of(
            "LOG",
            "DETAIL",
            "STATEMENT",
            "ERROR",
            "CONTEXT",
            "HINT",
            "WARNING",
            "FATAL",
            "LOCATION",
            "QUERY",
            "NOTICE",
            "INFO",
            "PANIC",
            "DEBUG");
    /** As in {@code db=%d} and {@code %u@%d}. */
    private static final Pattern DATABASE =
            Pattern.compile("(?:\\b(?:db|dbname|database)=|@)([^\\s,:;@\\[\\]]+)(?!\\S*@)");

    private static final Pattern TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T][\\d:.]+( ?[+-]\\d+)?|\\b\\d{10}\\.\\d{3}\\b");
    /** The process in brackets or after its name, or else the session, or else the first number. */
    private static final List<Pattern> BACKEND = Stream.of(
                    "(?:\\[|pid=)\\d+", "\\p{XDigit}{8}\\.\\p{XDigit}+", "(?<![\\w.])\\d+(?![\\w.])")
            .map(Pattern::compile)
            .toList();

    /** A line that starts a message or a part of one. */
    private record Start(String prefix, String label, String text) {
        static @Nullable Start of(String line) {
            int colon = line.startsWith("\t") ? -1 : line.indexOf(": ");
            for (; colon >= 0; colon = line.indexOf(": ", colon + 1)) {
                for (String label : LABELS) {
                    if (line.startsWith(label, colon - label.length())) {
                        return new Start(
                                line.substring(0, colon - label.length()),
                                label,
                                line.substring(colon + 1).stripLeading());
                    }
                }
            }
            return null;
        }
    }

    private final StringBuilder text = new StringBuilder();
    private final StringBuilder detail = new StringBuilder();
    private @Nullable StringBuilder open;
    private String prefix = "";
    private int firstLine;

    /** A SQL file may quote a log, but only in a comment or a string. */
    @Override
    public boolean recognizes(String start) {
        return Lexer.code(start).stream()
                .anyMatch(token ->
                        start.startsWith(": ", token.end()) && LABELS.stream().anyMatch(token.text()::endsWith));
    }

    @Override
    public void read(Lines lines, Consumer<Message> messages) throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            Start start = Start.of(line);
            if (start == null) {
                continueWith(line, lines);
            } else if (start.label().equals("DETAIL") && !text.isEmpty() && detail.isEmpty()) {
                open = detail.append(start.text());
            } else {
                finish(lines, messages);
                if (start.label().equals("LOG")) {
                    // With log_error_verbosity = verbose, the error code comes first.
                    open = text.append(
                            start.text().startsWith("00000: ")
                                    ? start.text().substring("00000: ".length())
                                    : start.text());
                    prefix = start.prefix();
                    firstLine = lines.number();
                }
            }
        }
        if (!lines.unfinished().isBlank()) {
            lines.passOver();
        }
        if (!lines.unfinished().startsWith("\t")) {
            finish(lines, messages);
        }
    }

    /** Any other line is not the server's: a shell command's output, say. Copying from a terminal turns tabs into spaces. */
    private void continueWith(String line, Lines lines) {
        if (!line.isEmpty() && !line.startsWith("\t") && !line.startsWith(" ")) {
            lines.passOver();
        } else if (open != null && open.length() <= Lines.MAX_CHARACTERS && !line.isEmpty()) {
            open.append('\n').append(line, 1, line.length());
        }
    }

    private void finish(Lines lines, Consumer<Message> messages) {
        if (text.length() > Lines.MAX_CHARACTERS) {
            lines.passOver();
        } else if (!text.isEmpty()) {
            String own = prefix;
            Matcher database = DATABASE.matcher(own);
            messages.accept(new Message(
                    text.toString(),
                    detail.toString(),
                    database.find() ? database.group(1) : "",
                    () -> backend(own),
                    firstLine));
        }
        text.setLength(0);
        detail.setLength(0);
        open = null;
    }

    private static String backend(String prefix) {
        String rest = TIME.matcher(prefix).replaceAll("");
        return BACKEND.stream()
                .map(pattern -> pattern.matcher(rest))
                .filter(Matcher::find)
                .map(Matcher::group)
                .findFirst()
                .orElse("");
    }
}
