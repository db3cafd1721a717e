package dev.sqlverdict.postgres.log;

import dev.sqlverdict.sql.StatementSize;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/** A log's complete lines. A line or message that is too long to be worth its memory is cut, and then passed over. */
final class Lines {
    static final int MAX_CHARACTERS = 4 * StatementSize.MAX_CHARACTERS;

    private final Reader reader;
    private final char[] buffer = new char[1 << 16];
    private final StringBuilder line = new StringBuilder();
    private int position;
    private int filled;
    private int number;
    private long passedOver;

    Lines(Reader reader) {
        this.reader = reader;
    }

    /** Null at the end. */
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

    /** At the end: what followed the last line feed. */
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
