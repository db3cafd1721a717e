package dev.sqlverdict.sql;

import com.google.common.base.CharMatcher;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A script's text as tokens or lines, of which only a window is in memory. Every line ends in a line feed. */
final class ScriptText {
    /** With what editors and concatenation leave in a file: non-breaking spaces and byte order marks. */
    static final CharMatcher SPACE =
            CharMatcher.whitespace().or(CharMatcher.anyOf("\uFEFF\u200B")).precomputed();

    private static final int WINDOW_CHARACTERS = 1 << 16;

    private final BufferedReader reader;
    private String window = "";
    private int position;
    private int counted;
    private int line = 1;

    ScriptText(Reader reader) {
        this.reader = new BufferedReader(reader);
    }

    /** The next token, or null at the end. The spacing before it is appended, as spacing that the server accepts. */
    @Nullable
    Token token(StringBuilder spacing) {
        Token token;
        do {
            token = new Lexer(window, position, character -> SPACE.matches((char) character)).next();
        } while ((token == null || token.kind() == Token.Kind.UNCLOSED) && readMore());
        if (token != null) {
            for (; position < token.start(); position++) {
                char character = window.charAt(position);
                spacing.append(character == '\n' || character == '\t' ? character : ' ');
            }
            position = token.end();
        }
        return token;
    }

    /** The rest of the current line, or null at the end. */
    @Nullable
    String line() {
        if (position == window.length() && !readMore()) {
            return null;
        }
        int start = position;
        position = window.indexOf('\n', start) + 1;
        return window.substring(start, position - 1);
    }

    /** Where the latest token starts. */
    int lineOf(Token token) {
        countLines(token.start());
        return line;
    }

    private void countLines(int end) {
        for (; counted < end; counted++) {
            line += window.charAt(counted) == '\n' ? 1 : 0;
        }
    }

    /** At least doubles what is unread, so that a long token is read in linear time. */
    private boolean readMore() {
        int unread = window.length() - position;
        StringBuilder next = new StringBuilder().append(window, position, window.length());
        try {
            String text;
            while (next.length() < WINDOW_CHARACTERS + 2L * unread && (text = reader.readLine()) != null) {
                next.append(text).append('\n');
            }
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        if (next.length() == unread) {
            return false;
        }
        countLines(position);
        window = next.toString();
        position = 0;
        counted = 0;
        return true;
    }
}
