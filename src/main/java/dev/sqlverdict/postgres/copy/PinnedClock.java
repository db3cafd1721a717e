package dev.sqlverdict.postgres.copy;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.ObjectDefinition;
import dev.sqlverdict.sql.ClockReadings;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Makes {@code now()} and its relatives return one fixed moment, so that every run of a statement sees the same rows.
 * Each becomes a call of a function in the sandbox's private schema. So does {@code session_user}, which would
 * otherwise name a role of the sandbox.
 */
public final class PinnedClock {
    /** The sandbox's private schema. */
    public static final String SCHEMA = "sqlverdict";

    private static final String SESSION_USER = "session_user";
    private static final String AGE = "age";
    private static final Set<String> STABLE_FUNCTIONS = Set.of("now", "transaction_timestamp", "statement_timestamp");
    private static final Set<String> VOLATILE_FUNCTIONS = Set.of("clock_timestamp", "timeofday");
    private static final Map<String, String> KEYWORD_TYPES = ImmutableMap.of(
            "current_timestamp", "timestamptz",
            "localtimestamp", "timestamp",
            "current_date", "date",
            "current_time", "timetz",
            "localtime", "time");

    /** The function that replaces a literal such as {@code 'today'}. It takes that word as its argument. */
    private static final String NAMED_MOMENT = "named_moment";

    private static final Set<String> TIME_TYPES = Set.of("date", "timestamp", "timestamptz", "time", "timetz");

    private PinnedClock() {}

    /** Replaces each reading of the clock in the text. Result columns keep their types. */
    public static String pin(String sql) {
        TextEdits edits = new TextEdits(sql);
        List<Token> tokens = Lexer.code(sql);
        for (int index = 0; index < tokens.size(); index++) {
            pinCall(tokens, index, edits);
            pinKeyword(tokens, index, edits);
            pinLiteral(tokens, index, edits);
        }
        return edits.result();
    }

    /** Reverses {@link #pin}. */
    public static String unpin(String sql) {
        TextEdits edits = new TextEdits(sql);
        List<Token> tokens = Lexer.code(sql);
        for (int index = 0; index + 4 < tokens.size(); index++) {
            if (!is(tokens, index, SCHEMA) || !is(tokens, index + 1, ".") || !is(tokens, index + 3, "(")) {
                continue;
            }
            int start = tokens.get(index).start();
            String name = tokens.get(index + 2).name();
            if (name.equals(NAMED_MOMENT)) {
                // The server prints the argument with a cast to text.
                int closing = index + (is(tokens, index + 5, "::") ? 7 : 5);
                edits.replace(
                        start, tokens.get(closing).end(), tokens.get(index + 4).text());
            } else if (KEYWORD_TYPES.containsKey(name) || name.equals(SESSION_USER)) {
                edits.replace(start, tokens.get(index + 4).end(), Ascii.toUpperCase(name));
            } else if (isFunction(name)) {
                edits.replace(start, tokens.get(index + 2).end(), name);
            }
        }
        return edits.result();
    }

    /** Creates the functions that pinned statements call for the time, or moves them to another moment. */
    public static void set(Session administrator, Instant moment) {
        // The addition is stable, as now() is. A bare constant would let the planner prune and prove more than the
        // source's can.
        String now = "(" + Quoting.literal(moment.toString()) + "::timestamptz + interval '0')";
        List<String> steps = new ArrayList<>(
                List.of("CREATE SCHEMA IF NOT EXISTS " + SCHEMA, "GRANT USAGE ON SCHEMA " + SCHEMA + " TO PUBLIC"));
        STABLE_FUNCTIONS.forEach(name -> steps.add(stable(call(name), "timestamptz", now)));
        KEYWORD_TYPES.forEach((name, type) -> steps.add(stable(call(name), type, now)));
        for (String type : List.of("timestamp", "timestamptz")) {
            steps.add(stable(
                    qualified(AGE) + "(" + type + ")", "interval", "age(%s::date::%s, $1)".formatted(now, type)));
        }
        steps.add(stable(qualified(AGE) + "(xid)", "integer", "age($1)"));
        steps.add(stable(
                qualified(NAMED_MOMENT) + "(text)",
                "timestamptz",
                "CASE $1 WHEN 'now' THEN %1$s WHEN 'today' THEN %1$s::date WHEN 'tomorrow' THEN %1$s::date + 1 ELSE %1$s::date - 1 END"
                        .formatted(now)));
        steps.add(volatileFunction("clock_timestamp", "timestamptz", now));
        steps.add(volatileFunction(
                "timeofday", "text", "pg_catalog.to_char(" + now + ", 'Dy Mon DD HH24:MI:SS.US YYYY TZ')"));
        administrator.execute(String.join(";\n", steps));
    }

    /** Makes {@code session_user} return the role, if there is one. Call it after {@link #set}. */
    static void setSessionUser(Session administrator, Optional<String> role) {
        administrator.execute(
                stable(call(SESSION_USER), "name", role.map(Quoting::literal).orElse(SESSION_USER)));
    }

    /**
     * Call this after creating one of the user's functions. A pinned {@code age(x)} looks only in the private schema,
     * so the user's own functions of that name are offered there too, and the server picks by type as on the source.
     */
    static void offerOwnAge(Session administrator, Session owner, ObjectDefinition function) {
        if (function.label().contains(AGE + "(")) {
            String path = owner.text("SELECT pg_catalog.current_schemas(false)");
            administrator
                    .query(Resource.text(PinnedClock.class, "own-age-functions.sql"), row -> row.getString(1), path)
                    .forEach(administrator::execute);
        }
    }

    private static String stable(String signature, String type, String value) {
        return "CREATE OR REPLACE FUNCTION %s RETURNS %s LANGUAGE sql STABLE PARALLEL SAFE RETURN (%s)::%2$s"
                .formatted(signature, type, value);
    }

    /** Uses PL/pgSQL, since an SQL function would be inlined and could bound an index scan, unlike the built-in. */
    private static String volatileFunction(String name, String type, String value) {
        return "CREATE OR REPLACE FUNCTION %s RETURNS %s LANGUAGE plpgsql VOLATILE PARALLEL SAFE AS %s"
                .formatted(call(name), type, Quoting.literal("BEGIN RETURN " + value + "; END"));
    }

    private static boolean isFunction(String name) {
        return STABLE_FUNCTIONS.contains(name) || VOLATILE_FUNCTIONS.contains(name) || name.equals(AGE);
    }

    private static void pinCall(List<Token> tokens, int index, TextEdits edits) {
        Token token = tokens.get(index);
        if (!token.isName() || !isFunction(token.name()) || !is(tokens, index + 1, "(")) {
            return;
        }
        boolean qualified = index >= 2 && is(tokens, index - 1, ".");
        Token first = qualified ? tokens.get(index - 2) : token;
        boolean readsClock =
                token.name().equals(AGE) ? isCallWithOneArgument(tokens, index) : is(tokens, index + 2, ")");
        if (readsClock && (!qualified || first.name().equals("pg_catalog"))) {
            edits.replace(first.start(), token.end(), qualified(token.name()));
        }
    }

    /** A name before a list of columns, as in {@code WITH age(n) AS} or {@code AS age(n)}, is no call. */
    private static boolean isCallWithOneArgument(List<Token> tokens, int name) {
        int depth = 0;
        for (int index = name + 1; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            depth += token.isAny("(", "[") ? 1 : token.isAny(")", "]") ? -1 : 0;
            if (depth == 0) {
                return index > name + 2
                        && !(is(tokens, index + 1, "as") && is(tokens, index + 2, "("))
                        && Stream.of("as", ")", "into", "with").noneMatch(word -> is(tokens, name - 1, word));
            } else if (depth == 1 && token.is(",")) {
                return false;
            }
        }
        return false;
    }

    private static void pinKeyword(List<Token> tokens, int index, TextEdits edits) {
        Token token = tokens.get(index);
        if (token.kind() != Token.Kind.WORD || is(tokens, index - 1, ".") || is(tokens, index - 1, "as")) {
            return;
        }
        String type = KEYWORD_TYPES.get(token.name());
        if (type != null
                && is(tokens, index + 1, "(")
                && is(tokens, index + 3, ")")
                && tokens.get(index + 2).kind() == Token.Kind.NUMBER) {
            edits.replace(
                    token.start(),
                    tokens.get(index + 3).end(),
                    "CAST(%s AS %s(%s))"
                            .formatted(
                                    call(token.name()),
                                    type,
                                    tokens.get(index + 2).text()));
        } else if (type != null || token.is(SESSION_USER)) {
            edits.replace(token, call(token.name()));
        }
    }

    /** A literal such as 'today' reads the clock only as a date or time, so its type must stand beside it. */
    private static void pinLiteral(List<Token> tokens, int index, TextEdits edits) {
        Token literal = tokens.get(index);
        Optional<String> word = ClockReadings.word(literal);
        if (word.isEmpty()) {
            return;
        }
        String moment = qualified(NAMED_MOMENT) + "(" + Quoting.literal(word.get()) + ")";
        // Views from old servers hold ('now'::text)::date.
        int cast = is(tokens, index + 2, "text") && is(tokens, index + 3, ")") ? index + 4 : index + 1;
        int prefix = is(tokens, index - 1, "zone") ? index - 4 : index - 1;
        if (isTimeType(tokens, cast + 1)
                && (is(tokens, cast, "::") || (is(tokens, cast, "as") && is(tokens, index - 2, "cast")))) {
            edits.replaceApart(literal.start(), literal.end(), moment);
        } else if (isTimeType(tokens, prefix)) {
            String type =
                    tokens.subList(prefix, index).stream().map(Token::text).collect(joining(" "));
            edits.replace(tokens.get(prefix).start(), literal.end(), "CAST(" + moment + " AS " + type + ")");
        }
    }

    private static boolean isTimeType(List<Token> tokens, int index) {
        return TIME_TYPES.stream().anyMatch(type -> is(tokens, index, type));
    }

    private static boolean is(List<Token> tokens, int index, String expected) {
        return index >= 0 && index < tokens.size() && tokens.get(index).is(expected);
    }

    private static String call(String name) {
        return qualified(name) + "()";
    }

    private static String qualified(String name) {
        return new Name(SCHEMA, name).sql();
    }
}
