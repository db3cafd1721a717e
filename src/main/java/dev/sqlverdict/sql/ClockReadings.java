package dev.sqlverdict.sql;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.lex.Token;
import java.util.Optional;
import java.util.Set;

/** Recognizes the ways in which SQL of either engine reads the clock. */
public final class ClockReadings {
    /** The texts that a date or time type takes for a moment near the present one. */
    public static final Set<String> WORDS = ImmutableSet.of("now", "today", "tomorrow", "yesterday");

    /** SQLite's functions that take the present moment if they are given none. */
    public static final Set<String> DATE_FUNCTIONS =
            Set.of("date", "time", "datetime", "julianday", "unixepoch", "strftime", "timediff");

    private ClockReadings() {}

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
}
