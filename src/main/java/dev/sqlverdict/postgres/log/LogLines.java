package dev.sqlverdict.postgres.log;

import dev.sqlverdict.sql.StatementSize;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** Reads a log's complete lines in bounded memory. It truncates overlong lines, and counts the skipped messages. */
final class LogLines {
    static final int MAX_CHARACTERS = 4 * StatementSize.MAX_CHARACTERS;

    private final Reader reader;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder line = new StringBuilder();
    private int position;
    private int filled;
    private int number;
    private long passedOver;

    LogLines(Reader reader) {
        this.reader = reader;
    }

    /** Returns the next line, or null at the end of the log. */
    @Nullable
    String next() throws IOException {
        line.setLength(0);
        while (position < filled || fill()) {
            int start = position;
            while (position < filled && buffer[position] != '\n') {
                position++;
            }
            if (line.length() <= MAX_CHARACTERS) {
                line.append(buffer, start, position - start);
            }
            if (position < filled) {
                position++;
                number++;
                int end = line.length();
                return line.substring(0, end > 0 && line.charAt(end - 1) == '\r' ? end - 1 : end);
            }
        }
        return null;
    }

    int number() {
        return number;
    }

    /** Returns the text after the last line feed, once the whole log has been read. */
    String unfinished() {
        return line.toString();
    }

    /** Counts a message that is cut off, too long or unreadable. */
    void passOver() {
        passedOver++;
    }

    long passedOver() {
        return passedOver;
    }

    private boolean fill() throws IOException {
        position = 0;
        filled = reader.read(buffer);
        return filled > 0;
    }
}
