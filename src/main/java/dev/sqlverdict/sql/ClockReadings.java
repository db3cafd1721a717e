package dev.sqlverdict.sql;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Recognizes the ways in which SQL of either engine reads the clock. */
public final class ClockReadings {
    /** The texts that a date or time type takes for a moment near the present one. */
    public static final Set<String> WORDS = ImmutableSet.of("now", "today", "tomorrow", "yesterday");

    /** SQLite's functions that take the present moment if they are given none. */
    public static final Set<String> DATE_FUNCTIONS =
            Set.of("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff");

    private static final Set<String> KEYWORDS =
            Set.of("current_timestamp", "current_date", "current_time", "localtimestamp", "localtime");
    private static final Set<String> FUNCTIONS =
            Set.of("now", "transaction_timestamp", "statement_timestamp", "clock_timestamp", "timeofday", "age");

    private ClockReadings() {}

    /** Whether the text may read the clock by itself. It errs towards yes, as for a 'today' that is only a text. */
    public static boolean areIn(String sql) {
        return Phrase.of(sql).levels().stream()
                .anyMatch(level -> IntStream.range(0, level.size()).anyMatch(index -> isAt(level, index)));
    }

    /** Which of the {@link #WORDS} the token is a literal of. */
    public static Optional<String> word(Token token) {
        return token.kind() == Token.Kind.STRING
                ? Optional.of(Ascii.toLowerCase(token.value().strip())).filter(WORDS::contains)
                : Optional.empty();
    }

    /** Whether a call of one of the {@link #DATE_FUNCTIONS} starts here that names no moment. */
    public static boolean omitsMoment(Phrase level, int index) {
        String name = level.token(index).name();
        Phrase arguments = level.inner(index + 1);
        return DATE_FUNCTIONS.contains(name)
                && level.has(index + 1, "(")
                && (name.equals("strftime") ? !arguments.contains(",") : arguments.isEmpty());
    }

    private static boolean isAt(Phrase level, int index) {
        Token token = level.token(index);
        if (!token.isName()) {
            return word(token).isPresent();
        }
        return KEYWORDS.contains(token.name())
                || (FUNCTIONS.contains(token.name()) && level.has(index + 1, "("))
                || omitsMoment(level, index);
    }
}
