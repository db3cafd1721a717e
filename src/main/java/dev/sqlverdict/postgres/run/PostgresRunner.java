package dev.sqlverdict.postgres.run;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.Catalog;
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
import dev.sqlverdict.sql.Write;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Runs each call in a transaction that is rolled back, and that is read-only unless the statement's text writes or locks rows. */
public final class PostgresRunner implements Runner, AutoCloseable {
    private static final Duration PLANNING_LIMIT = Duration.ofSeconds(30);
    private static final String DEFERRED_CHECKS = "SET CONSTRAINTS ALL IMMEDIATE";

    /**
     * A call's statement, ready to run in its transaction.
     *
     * @param query whether COPY takes it
     * @param before absent for a read
     */
    private record Bound(
            String sql, boolean query, @Nullable Tally before) {}

    private final Login login;
    private final UnaryOperator<String> pinClock;
    private final Catalog catalog;
    private final Upkeep upkeep;
    private final Signatures signatures = new Signatures();
    private @Nullable Session session;

    public PostgresRunner(Login login) {
        this(login, UnaryOperator.identity());
    }

    /** For reads alone. */
    public PostgresRunner(Login login, UnaryOperator<String> pinClock) {
        this(login, pinClock, new Catalog(Map.of(), List.of()), Upkeep.NONE);
    }

    public PostgresRunner(Login login, UnaryOperator<String> pinClock, Catalog catalog, Upkeep upkeep) {
        this.login = login;
        this.pinClock = pinClock;
        this.catalog = catalog;
        this.upkeep = upkeep;
    }

    @Override
    public Signature describe(Call call) {
        Map<String, String> values = new HashMap<>(call.values());
        Placeholders.of(call.sql()).forEach(placeholder -> values.putIfAbsent(placeholder, "NULL"));
        try {
            Binding binding = binding(new Call(call.sql(), values, List.of()));
            String sql = binding.withConstants(WrittenRows.statement(call.sql(), catalog));
            List<ResultColumn> columns = signatures.columns(session(), sql);
            boolean counted = columns.isEmpty() && Write.of(Phrase.of(sql)).isPresent();
            return new Signature(counted ? WrittenRows.COUNT : columns, binding.types());
        } catch (StatementFailure failure) {
            rollBack(null, false);
            throw failure;
        }
    }

    @Override
    public Plan plan(Call call) {
        return run(call, call.sql(), true, PLANNING_LIMIT, bound -> explain(call, bound, "COSTS"))
                .plan();
    }

    @Override
    public Profile profile(Call call, Duration limit) {
        ExplainOutput output = analyze(call, "TIMING OFF", limit);
        // The time spent on compiling is shown only with every node timed.
        return (output.compiled() ? analyze(call, "TIMING", limit.multipliedBy(2)) : output).profile();
    }

    @Override
    public double time(Call call, Duration limit) {
        return run(call, call.sql(), false, limit, bound -> {
            long start = System.nanoTime();
            fetch(bound, line -> true, row -> true);
            return (System.nanoTime() - start) / 1e6;
        });
    }

    @Override
    public void rows(Call call, Duration limit, RowSink sink) {
        run(call, WrittenRows.statement(call.sql(), catalog), false, limit, bound -> {
            fetch(bound, line -> sink.accept(CopyText.row(line)), sink);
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

    private ExplainOutput analyze(Call call, String timing, Duration limit) {
        return run(call, call.sql(), false, limit, bound -> {
            ExplainOutput output = explain(call, bound, "ANALYZE, BUFFERS, " + timing);
            Tally before = bound.before();
            if (before == null) {
                return output;
            }
            session().execute(DEFERRED_CHECKS);
            return output.withBlocks(Tally.read(session()).since(before).blocks());
        });
    }

    private ExplainOutput explain(Call call, Bound bound, String options) {
        return new ExplainOutput(
                session().text("EXPLAIN (VERBOSE, FORMAT JSON, " + options + ") " + bound.sql()),
                Write.within(Phrase.of(call.sql())).stream()
                        .flatMap(write -> write.assigned().stream())
                        .toList());
    }

    private void fetch(Bound bound, Predicate<byte[]> lines, RowSink rows) {
        if (bound.query()) {
            Fetching.copy(session(), bound.sql(), lines, this::close);
        } else {
            Fetching.batches(session(), bound.sql(), rows);
        }
        if (bound.before() != null && session != null) {
            session.execute(DEFERRED_CHECKS);
        }
    }

    /** @param text the call's statement, or one made from it */
    private <T> T run(Call call, String text, boolean planOnly, Duration limit, Function<Bound, T> work) {
        Phrase phrase = Phrase.of(text);
        boolean writes = !Write.within(phrase).isEmpty() || Write.locksRows(phrase);
        Tally before = null;
        boolean generic = false;
        try {
            Binding binding = binding(call);
            generic = binding.generic();
            upkeep.prepare(writes, planOnly);
            session().begin(writes);
            before = writes && !planOnly ? Tally.read(session()) : null;
            session()
                    .execute((before == null ? "" : "SAVEPOINT untouched; ")
                            + "SET LOCAL statement_timeout = " + Math.max(1, limit.toMillis())
                            + call.settings().stream()
                                    .map(setting -> "; " + setting.sql())
                                    .collect(joining()));
            return work.apply(new Bound(
                    generic ? binding.prepared(session(), text) : binding.withConstants(text),
                    !generic && Write.of(phrase).isEmpty(),
                    before));
        } finally {
            rollBack(before, generic);
        }
    }

    private Binding binding(Call call) {
        if (Phrase.of(call.sql()).contains(";")) {
            throw new StatementFailure("only one statement can be run at a time", "42601", null);
        }
        return new Binding(call, signatures.placeholderTypes(session(), call.sql()), pinClock);
    }

    /** Prepared statements and a session's cached sequence values outlive a rollback. */
    private void rollBack(@Nullable Tally before, boolean prepared) {
        Tally after = null;
        try {
            if (session != null) {
                if (before != null) {
                    session.execute("ROLLBACK TO untouched; DISCARD SEQUENCES");
                    after = Tally.read(session);
                }
                session.rollBack();
                if (prepared) {
                    session.execute("DEALLOCATE ALL");
                }
            }
        } catch (StatementFailure connectionLost) {
            close();
        }
        if (before != null && after != null) {
            upkeep.wrote(after.since(before).rowsByTable());
        } else if (before != null) {
            upkeep.wroteUnseen();
        }
    }

    private Session session() {
        if (session == null) {
            session = login.open();
        }
        return session;
    }
}
