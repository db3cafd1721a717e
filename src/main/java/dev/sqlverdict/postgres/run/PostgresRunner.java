package dev.sqlverdict.postgres.run;

import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.run.RunnerTransactions.Bound;
import dev.sqlverdict.postgres.run.RunnerTransactions.Purpose;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.parse.SqlParser;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Describes, plans, times and fetches calls. Each runs in a transaction that is rolled back. */
public final class PostgresRunner implements StatementRunner, AutoCloseable {
    private static final Duration PLANNING_LIMIT = Duration.ofSeconds(30);
    private static final String DEFERRED_CHECKS = "SET CONSTRAINTS ALL IMMEDIATE";

    private final RunnerTransactions transactions;
    private final UnaryOperator<String> pinClock;
    private final Catalog catalog;
    private final boolean runsScripts;
    private final SignatureCache signatures = new SignatureCache();

    public PostgresRunner(Login login) {
        this(login, UnaryOperator.identity());
    }

    /** Makes a runner for statements that only read. */
    public PostgresRunner(Login login, UnaryOperator<String> pinClock) {
        this(login, pinClock, new Catalog(Map.of(), List.of()), WriteCleanup.NONE, null);
    }

    /** Only a runner that is given {@code routines} runs procedures, functions that write, replacements and steps. */
    public PostgresRunner(
            Login login,
            UnaryOperator<String> pinClock,
            Catalog catalog,
            WriteCleanup cleanup,
            @Nullable RoutineAdministrator routines) {
        this.transactions = new RunnerTransactions(login, pinClock, cleanup, routines, signatures);
        this.pinClock = pinClock;
        this.catalog = catalog;
        this.runsScripts = routines != null;
    }

    @Override
    public Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    @Override
    public boolean runsScripts() {
        return runsScripts;
    }

    @Override
    public Signature describe(Call call) {
        Map<String, String> values = new HashMap<>(call.values());
        Placeholders.of(call.sql()).forEach(placeholder -> values.putIfAbsent(placeholder, "NULL"));
        try {
            CallBinding binding = transactions.binding(new Call(call.sql(), values, List.of()));
            String sql = binding.withConstants(WrittenRows.statement(call.sql(), catalog));
            List<ResultColumn> columns = signatures.columns(transactions.session(), sql);
            if (columns.isEmpty() && StatementKind.of(call.sql(), dialect()) == StatementKind.WRITE) {
                columns = WrittenRows.COUNT;
            }
            return new Signature(
                    transactions.showsWrites(call) ? Expr.concat(columns, WRITES) : columns, binding.types());
        } catch (StatementFailure failure) {
            transactions.rollBack();
            throw failure;
        }
    }

    @Override
    public Plan plan(Call call) {
        Function<Bound, Plan> explain = bound -> explaining(call, bound).plan().plan();
        return transactions.run(call, call.sql(), Purpose.PLAN, PLANNING_LIMIT, explain);
    }

    @Override
    public RunProfile profile(Call call, Duration limit) {
        ExplainOutput output = analyze(call, "TIMING OFF", limit);
        // The time spent on compiling is shown only with every node timed.
        return (output.compiled() ? analyze(call, "TIMING", limit.multipliedBy(2)) : output).profile();
    }

    @Override
    public double time(Call call, Duration limit) {
        return transactions.run(call, call.sql(), Purpose.MEASURE, limit, bound -> {
            long start = System.nanoTime();
            fetch(bound, line -> true, row -> true);
            return (System.nanoTime() - start) / 1e6;
        });
    }

    @Override
    public void rows(Call call, Duration limit, RowSink sink) {
        int width = transactions.showsWrites(call) ? describe(call).columns().size() : 0;
        transactions.run(call, WrittenRows.statement(call.sql(), catalog), Purpose.RESULT, limit, bound -> {
            if (width == 0) {
                fetch(bound, line -> sink.accept(CopyText.row(line)), sink);
                return true;
            }
            TableChanges changes = new TableChanges(
                    transactions.session(),
                    pinClock.apply("now()"),
                    Binder.bind(call.sql(), catalog).root());
            RowSink returned = sink.padded();
            fetch(bound, line -> width == WRITES.size() || returned.accept(CopyText.row(line)), returned);
            return transactions.isConnected() && changes.undo(width).stream().allMatch(sink::accept);
        });
    }

    /** Ends the connection, which also makes the server publish its activity counters. The next call opens another. */
    @Override
    public void close() {
        transactions.close();
    }

    private ExplainOutput analyze(Call call, String timing, Duration limit) {
        return transactions.run(call, call.sql(), Purpose.MEASURE, limit, bound -> {
            SessionCounters before = bound.writes() ? SessionCounters.read(transactions.session()) : null;
            ExplainOutput output = explaining(call, bound).analyze(timing);
            if (before == null) {
                return output;
            }
            transactions.session().execute(DEFERRED_CHECKS);
            return output.withBlocks(
                    SessionCounters.read(transactions.session()).since(before).blocks());
        });
    }

    private PlanExplainer explaining(Call call, Bound bound) {
        return new PlanExplainer(
                transactions.session(),
                bound.steps(),
                SqlParser.statementOrOpaque(call.sql(), dialect()).root().all(Dml.class).stream()
                        .flatMap(write -> write.assignedColumns().stream())
                        .toList());
    }

    private void fetch(Bound bound, Predicate<byte[]> lines, RowSink rows) {
        bound.steps().before().forEach(step -> transactions.session().execute(step.sql()));
        if (bound.query()) {
            ResultFetcher.copy(transactions.session(), bound.steps().last(), lines, this::close);
        } else {
            ResultFetcher.batches(transactions.session(), bound.steps().last(), rows);
        }
        if (bound.writes() && transactions.isConnected()) {
            transactions.session().execute(DEFERRED_CHECKS);
        }
    }
}
