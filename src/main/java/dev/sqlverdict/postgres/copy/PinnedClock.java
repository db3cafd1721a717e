package dev.sqlverdict.postgres.copy;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes {@code now()} and its relatives mean the moment of capture, so that every run of a statement sees the same rows. */
public final class PinnedClock {
    /** The copy's private schema. */
    public static final String SCHEMA = "sqlverdict";

    private static final Set<String> FUNCTIONS = Set.of("now", "transaction_timestamp", "statement_timestamp");
    private static final Map<String, String> KEYWORD_TYPES = ImmutableMap.of(
            "current_timestamp",
            "timestamptz",
            "localtimestamp",
            "timestamp",
            "current_date",
            "date",
            "current_time",
            "timetz",
            "localtime",
            "time");

    private record Reading(int start, int end, String replacement) {}

    private PinnedClock() {}

    /** The text with each reading of the clock replaced. Result columns keep their names and types. */
    public static String pin(String sql) {
        List<Token> tokens = Lexer.code(sql);
        StringBuilder pinned = new StringBuilder();
        int copied = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Reading reading = reading(tokens, index);
            if (reading != null) {
                pinned.append(sql, copied, reading.start()).append(reading.replacement());
                copied = reading.end();
            }
        }
        return pinned.append(sql, copied, sql.length()).toString();
    }

    /** Creates the functions that pinned statements call. */
    static void install(Session administrator, Instant moment) {
        // The addition is stable, as now() is. A bare constant would let the planner prune and prove more than the
        // source's can.
        String value = "(" + Quoting.literal(moment.toString()) + "::timestamptz + interval '0')";
        administrator.execute("CREATE SCHEMA " + SCHEMA + "; GRANT USAGE ON SCHEMA " + SCHEMA + " TO PUBLIC");
        for (String name : Sets.union(FUNCTIONS, KEYWORD_TYPES.keySet())) {
            String type = KEYWORD_TYPES.getOrDefault(name, "timestamptz");
            administrator.execute("CREATE FUNCTION %s RETURNS %s LANGUAGE sql STABLE PARALLEL SAFE RETURN %s::%s"
                    .formatted(call(name), type, value, type));
        }
    }

    private static @Nullable Reading reading(List<Token> tokens, int index) {
        Token token = tokens.get(index);
        boolean qualified = is(tokens, index - 1, ".");
        if (token.isName()
                && FUNCTIONS.contains(token.name())
                && is(tokens, index + 1, "(")
                && is(tokens, index + 2, ")")) {
            Token first = qualified && index >= 2 ? tokens.get(index - 2) : token;
            return qualified && !first.name().equals("pg_catalog")
                    ? null
                    : new Reading(first.start(), tokens.get(index + 2).end(), call(token.name()));
        }
        String type = token.kind() == Token.Kind.WORD ? KEYWORD_TYPES.get(token.name()) : null;
        if (type == null || qualified || is(tokens, index - 1, "as")) {
            return null;
        }
        if (is(tokens, index + 1, "(")
                && is(tokens, index + 3, ")")
                && tokens.get(index + 2).kind() == Token.Kind.NUMBER) {
            return new Reading(
                    token.start(),
                    tokens.get(index + 3).end(),
                    "CAST(%s AS %s(%s))"
                            .formatted(
                                    call(token.name()),
                                    type,
                                    tokens.get(index + 2).text()));
        }
        return new Reading(token.start(), token.end(), call(token.name()));
    }

    private static boolean is(List<Token> tokens, int index, String expected) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(expected);
    }

    private static String call(String name) {
        return new Name(SCHEMA, name).sql() + "()";
    }
}
