package dev.sqlverdict.postgres.parameter;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.catalog.Types;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Token;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * The type of each placeholder. The server infers most. Where a normalised constant took its type with it, as in
 * {@code now() - $1} or {@code $1 + $2}, types are tried until the server accepts the statement.
 *
 * @param guessed those that the server could not infer
 */
record PlaceholderTypes(Map<String, DataType> types, Set<String> guessed) {
    private static final List<String> GUESSES = List.of("numeric", "integer", "interval", "text");
    private static final int MAX_SUSPECTS = 6;

    /** An undefined function or operator, an ambiguous one, an indeterminate type, a mismatch. */
    private static final Set<String> TYPE_ERRORS = Set.of("42883", "42725", "42P18", "42804");

    /** The statement's placeholders must be numbered from 1 without gaps. */
    static PlaceholderTypes infer(Session session, Types known, String sql) {
        Map<String, String> guesses = new HashMap<>();
        Optional<StatementFailure> failure = prepare(session, sql, guesses);
        while (failure.isPresent()) {
            StatementFailure current = failure.get();
            guesses.putAll(mend(session, sql, guesses, current).orElseThrow(() -> current));
            failure = prepare(session, sql, guesses);
        }
        session.execute(preparation(sql, guesses));
        List<Long> oids = session.query(
                "SELECT unnest(parameter_types)::oid FROM pg_prepared_statements WHERE name = 'sqlverdict_types'",
                row -> row.getLong(1));
        session.execute("DEALLOCATE sqlverdict_types");
        Map<String, DataType> types = new HashMap<>();
        for (int index = 0; index < oids.size(); index++) {
            String placeholder = "$" + (index + 1);
            known.withOid(oids.get(index)).ifPresent(type -> types.put(placeholder, type));
        }
        return new PlaceholderTypes(types, guesses.keySet());
    }

    /** One more guess, with which the error goes away and no new one appears beside the placeholder. */
    private static Optional<Map<String, String>> mend(
            Session session, String sql, Map<String, String> guesses, StatementFailure failure) {
        if (!TYPE_ERRORS.contains(failure.sqlState())) {
            return Optional.empty();
        }
        int place = place(failure, sql, guesses);
        List<Token> tokens = Lexer.code(sql);
        List<Integer> suspects = IntStream.range(1, tokens.size())
                .filter(index -> tokens.get(index).kind() == Token.Kind.PLACEHOLDER
                        && !guesses.containsKey(tokens.get(index).text()))
                .filter(index -> place >= 0
                        || Lexer.code(failure.getMessage()).stream()
                                .anyMatch(word ->
                                        word.text().equals(tokens.get(index).text())))
                .boxed()
                // An error points at an operator or a function's name, so the cause mostly follows it.
                .sorted(Comparator.comparingInt(index -> {
                    int distance = tokens.get(index).start() - place;
                    return distance < 0 ? -4 * distance : distance;
                }))
                .limit(MAX_SUSPECTS)
                .toList();
        for (int suspect : suspects) {
            int from = tokens.get(Math.max(0, suspect - 2)).start();
            int to = tokens.get(Math.min(tokens.size() - 1, suspect + 1)).end();
            for (String type : place < 0 ? List.of("text") : GUESSES) {
                Map<String, String> tried = new HashMap<>(guesses);
                tried.put(tokens.get(suspect).text(), type);
                boolean mended = prepare(session, sql, tried)
                        .map(next -> place(next, sql, tried))
                        .map(next -> next < 0 || (next != place && (next < from || next > to)))
                        .orElse(true);
                if (mended) {
                    return Optional.of(tried);
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<StatementFailure> prepare(Session session, String sql, Map<String, String> guesses) {
        try {
            session.execute(preparation(sql, guesses));
            session.execute("DEALLOCATE sqlverdict_types");
            return Optional.empty();
        } catch (StatementFailure failure) {
            return Optional.of(failure);
        }
    }

    private static String preparation(String sql, Map<String, String> guesses) {
        String types = Placeholders.of(sql).stream()
                .map(placeholder -> guesses.getOrDefault(placeholder, "unknown"))
                .collect(joining(", "));
        return "PREPARE sqlverdict_types " + (types.isEmpty() ? "" : "(" + types + ")") + " AS " + sql;
    }

    /** The error's offset in the statement; negative if it has none. */
    private static int place(StatementFailure failure, String sql, Map<String, String> guesses) {
        ServerErrorMessage message =
                failure.getCause() instanceof PSQLException cause ? cause.getServerErrorMessage() : null;
        int prefix = preparation(sql, guesses).length() - sql.length();
        return message == null ? -1 : message.getPosition() - 1 - prefix;
    }
}
