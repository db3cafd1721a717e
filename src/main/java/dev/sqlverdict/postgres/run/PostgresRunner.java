package dev.sqlverdict.postgres.run;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Placeholders;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/**
 * Runs each call in a read-only transaction that is rolled back.
 *
 * <p>Results come through {@code COPY}, because a cursor would forbid parallel plans and a plain fetch would hold the whole result
 * in memory. {@code COPY} takes no parameters, so values are written in as constants of their placeholders' types, which gives
 * the plan that a driver's bound parameters get.
 */
public final class PostgresRunner implements Runner, AutoCloseable {
    private static final Duration PLANNING_LIMIT = Duration.ofSeconds(30);

    /** With fewer unwanted rows than this left, reading on is cheaper than connecting anew. */
    private static final int ROWS_WORTH_DRAINING = 10_000;

    private final Login login;
    private final UnaryOperator<String> pinClock;
    private final Signatures signatures = new Signatures();
    private @Nullable Session session;

    public PostgresRunner(Login login) {
        this(login, UnaryOperator.identity());
    }

    public PostgresRunner(Login login, UnaryOperator<String> pinClock) {
        this.login = login;
        this.pinClock = pinClock;
    }

    @Override
    public Signature describe(Call call) {
        Map<String, String> values = new HashMap<>(call.values());
        Placeholders.of(call.sql()).forEach(placeholder -> values.putIfAbsent(placeholder, "NULL"));
        List<ResultColumn> columns =
                run(new Call(call.sql(), values, List.of()), PLANNING_LIMIT, sql -> signatures.columns(session(), sql));
        return new Signature(columns, signatures.placeholderTypes(session(), call.sql()));
    }

    @Override
    public Plan plan(Call call) {
        return explain(call, "COSTS", PLANNING_LIMIT).plan();
    }

    @Override
    public Profile profile(Call call, Duration limit) {
        ExplainOutput output = explain(call, "ANALYZE, BUFFERS, TIMING OFF", limit);
        // The time spent on compiling is shown only with every node timed.
        return (output.compiled() ? explain(call, "ANALYZE, BUFFERS", limit.multipliedBy(2)) : output).profile();
    }

    @Override
    public double time(Call call, Duration limit) {
        return run(call, limit, sql -> {
            long start = System.nanoTime();
            copyOut(sql, line -> true);
            return (System.nanoTime() - start) / 1e6;
        });
    }

    @Override
    public void rows(Call call, Duration limit, RowSink sink) {
        run(call, limit, sql -> {
            copyOut(sql, line -> sink.accept(CopyText.row(line)));
            return true;
        });
    }

    /** Ends the connection, which also makes the server publish its activity counters. The next call opens another. */
    @Override
    public void close() {
        Session open = session;
        session = null;
        if (open != null) {
            open.close();
        }
    }

    private ExplainOutput explain(Call call, String options, Duration limit) {
        return new ExplainOutput(
                run(call, limit, sql -> session().text("EXPLAIN (VERBOSE, FORMAT JSON, " + options + ") " + sql)));
    }

    private <T> T run(Call call, Duration limit, Function<String, T> work) {
        String sql = bound(call);
        try {
            session()
                    .execute("BEGIN READ ONLY; SET LOCAL statement_timeout = " + Math.max(1, limit.toMillis())
                            + call.settings().stream()
                                    .map(setting -> "; " + setting.sql())
                                    .collect(joining()));
            return work.apply(sql);
        } finally {
            rollBack();
        }
    }

    private String bound(Call call) {
        if (Phrase.of(call.sql()).contains(";")) {
            throw new StatementFailure("only one statement can be run at a time", "42601", null);
        }
        Map<String, String> types = signatures.placeholderTypes(session(), call.sql());
        Map<String, String> constants = new HashMap<>();
        call.values()
                .forEach((placeholder, value) -> constants.put(
                        placeholder,
                        types.containsKey(placeholder)
                                ? " CAST(" + value + " AS " + types.get(placeholder) + ")"
                                : value.startsWith("-") ? "(" + value + ")" : " " + value));
        return pinClock.apply(Placeholders.fill(call.sql(), constants));
    }

    private void copyOut(String sql, Predicate<byte[]> wantsMore) {
        CopyOut copy = null;
        try {
            copy = session().driver().getCopyAPI().copyOut("COPY (" + sql + "\n) TO STDOUT");
            int unwanted = 0;
            for (byte[] line; unwanted < ROWS_WORTH_DRAINING && (line = copy.readFromCopy()) != null; ) {
                if (unwanted > 0 || !wantsMore.test(line)) {
                    unwanted++;
                }
            }
        } catch (SQLException exception) {
            throw Session.failure(exception);
        } finally {
            if (copy != null && copy.isActive()) {
                close();
            }
        }
    }

    private void rollBack() {
        try {
            if (session != null) {
                session.execute("ROLLBACK");
            }
        } catch (StatementFailure connectionLost) {
            close();
        }
    }

    private Session session() {
        if (session == null) {
            session = login.open();
        }
        return session;
    }
}
