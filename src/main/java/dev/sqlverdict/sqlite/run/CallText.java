package dev.sqlverdict.sqlite.run;

import com.google.common.base.Ascii;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.SessionTime;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.sql.ClockReadings;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import dev.sqlverdict.sqlite.catalog.SchemaStatements;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes the text that SQLite compiles for a call: it fills in the values, checks it, and pins the clock. */
public final class CallText {
    private static final String[] VERBS = {"select", "with", "values", "insert", "replace", "update", "delete"};
    private static final DateTimeFormatter MOMENT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final String now;
    private final @Nullable ZoneOffset offset;

    /** Pins the clock at the moment. Local time stays that of this machine. */
    public CallText(Instant moment) {
        now = MOMENT.format(moment);
        offset = null;
    }

    /** Also pins local time, at the offset that the zone has at that moment. */
    public CallText(SessionTime time) {
        now = MOMENT.format(time.moment());
        offset = time.local().getOffset();
    }

    /** The moment as a literal. */
    public String now() {
        return Quoting.literal(now);
    }

    /** Returns the reason why the text must not be compiled, if any. Compiling alone carries out a PRAGMA. */
    public static Optional<String> obstacle(String sql) {
        List<Phrase> statements = Phrase.of(Dialect.SQLITE.standard(sql)).split(";").stream()
                .filter(each -> !each.isEmpty())
                .toList();
        if (statements.size() != 1 || sql.indexOf('\0') >= 0) {
            return Optional.of("it is not exactly one statement");
        }
        return Optional.of("only queries, INSERT, UPDATE and DELETE are run")
                .filter(reason -> !statements.get(0).token(0).isAny(VERBS));
    }

    /** Returns the text unchanged, or throws if it has an {@link #obstacle}. */
    static String checked(String sql) {
        obstacle(sql).ifPresent(reason -> {
            throw new StatementFailure(reason, SqliteConnection.REJECTED, null);
        });
        return sql;
    }

    /**
     * Returns the statement with its values filled in and the clock pinned. Constants get the same plan as bound
     * values, since SQLite plans a statement again where a bound value matters.
     */
    public String filled(Call call) {
        return pinned(checked(call.filledSql()));
    }

    /** Pins the clock in the database's views and triggers, which the schema holds as they were written. */
    public void pinDefinitions(SqliteConnection database, SchemaStatements schema) {
        for (SchemaStatements.Entry entry : schema.entries()) {
            String pinned = Set.of("view", "trigger").contains(entry.type()) ? pinned(entry.sql()) : entry.sql();
            if (!pinned.equals(entry.sql())) {
                database.execute("PRAGMA writable_schema = ON");
                database.execute(
                        "UPDATE sqlite_schema SET sql = ? WHERE type = ? AND name = ?",
                        pinned,
                        entry.type(),
                        entry.name());
                database.reloadSchema();
            }
        }
    }

    /** Works on tokens, since the clock must also be pinned in triggers and in other text that has no tree. */
    String pinned(String sql) {
        TextEdits edits = new TextEdits(sql);
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                Token token = level.token(index);
                String keywordValue =
                        switch (token.kind() == Token.Kind.WORD ? token.name() : "") {
                            case "current_timestamp" -> now;
                            case "current_date" -> now.substring(0, 10);
                            case "current_time" -> now.substring(11);
                            default -> null;
                        };
                if (keywordValue != null) {
                    edits.replace(token, Quoting.literal(keywordValue));
                } else if (ClockReadings.omitsMoment(level, index)) {
                    Phrase format = level.inner(index + 1);
                    int end = format.isEmpty()
                            ? level.token(index + 1).end()
                            : format.token(0).start() + format.text().length();
                    edits.replace(end, end, (format.isEmpty() ? "" : ", ") + now());
                } else if (ClockReadings.DATE_FUNCTIONS.contains(token.name()) && level.has(index + 1, "(")) {
                    pinArguments(level.inner(index + 1), edits);
                }
            }
        }
        return edits.result();
    }

    private void pinArguments(Phrase arguments, TextEdits edits) {
        // SQLite knows that 'now' is in UTC, and does not convert it to UTC again.
        boolean inUtc = false;
        for (Phrase argument : arguments.split(",")) {
            String text = Ascii.toLowerCase(argument.text());
            if (text.equals("'now'")) {
                edits.replace(argument.token(0), now());
                inUtc = true;
            } else if (text.equals("'localtime'")) {
                if (offset != null) {
                    edits.replace(argument.token(0), shift(offset.getTotalSeconds()));
                }
                inUtc = false;
            } else if (text.equals("'utc'") && inUtc) {
                edits.replace(argument.token(0), shift(0));
            } else if (text.equals("'utc'") && offset != null) {
                edits.replace(argument.token(0), shift(-offset.getTotalSeconds()));
            }
        }
    }

    private static String shift(int seconds) {
        return String.format(Locale.ROOT, "'%+d seconds'", seconds);
    }
}
