package dev.sqlverdict.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import dev.sqlverdict.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a SQL file into statements. */
public final class Script {
    private static final Pattern DIRECTIVE =
            Pattern.compile("--\\s*(name|weight|params)\\s*:\\s*(.*)", Pattern.CASE_INSENSITIVE);

    /** A {@code -- name:}, {@code -- weight:} or {@code -- params:} line. The key is in lower case. */
    public record Directive(String key, String value, int line) {}

    /**
     * A statement without its semicolon, with the directives before and within it.
     *
     * @param sql empty where directives have no statement
     */
    public record Entry(String sql, int line, List<Directive> directives) {
        /** Its name, without the {@code :one} or {@code :many} that sqlc puts after it. */
        public Optional<String> name() {
            return directives("name").stream()
                    .flatMap(directive ->
                            Splitter.on(" :").splitToStream(directive.value()).limit(1))
                    .filter(name -> !name.isEmpty())
                    .findFirst();
        }

        public List<Directive> directives(String key) {
            return directives.stream()
                    .filter(directive -> directive.key().equals(key))
                    .toList();
        }
    }

    private final String text;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Directive> directives = new ArrayList<>();
    private int start = -1;
    private int end;
    private int startLine;
    private int line = 1;
    private int counted;

    private Script(String text) {
        this.text = text;
    }

    /** A statement ends at a semicolon, a psql command or the next {@code -- name:} line. */
    public static List<Entry> entries(String text) {
        Script script = new Script(text.lines().collect(joining("\n")));
        Lexer.tokens(script.text).forEach(script::read);
        script.finishEntry();
        return script.entries;
    }

    private void read(Token token) {
        for (; counted < token.start(); counted++) {
            line += text.charAt(counted) == '\n' ? 1 : 0;
        }
        if (token.kind() == Kind.COMMENT) {
            readComment(token);
        } else if (token.is(";") || token.kind() == Kind.META_COMMAND) {
            if (start >= 0) {
                finishEntry();
            }
        } else {
            if (start < 0) {
                start = token.start();
                startLine = line;
            }
            end = token.end();
        }
    }

    private void readComment(Token token) {
        Matcher matcher = DIRECTIVE.matcher(token.text());
        if (matcher.matches()) {
            Directive directive = new Directive(
                    matcher.group(1).toLowerCase(Locale.ROOT), matcher.group(2).strip(), line);
            boolean named =
                    directives.stream().anyMatch(earlier -> earlier.key().equals("name"));
            if (directive.key().equals("name") && (named || start >= 0)) {
                finishEntry();
            }
            directives.add(directive);
        }
    }

    private void finishEntry() {
        if (start >= 0) {
            entries.add(new Entry(text.substring(start, end), startLine, List.copyOf(directives)));
        } else if (!directives.isEmpty()) {
            entries.add(new Entry("", directives.get(0).line(), List.copyOf(directives)));
        }
        directives.clear();
        start = -1;
    }
}
