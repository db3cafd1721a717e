package dev.sqlverdict.sqlite.run;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.sqlite.core.CoreStatement;
import org.sqlite.core.DB;

/** Runs each statement in a transaction that is rolled back, and counts the steps of SQLite's virtual machine. */
public final class SqliteRunner implements StatementRunner {
    /** The one setting that a call may have. It makes scans run backwards wherever no order is asked for. */
    public static final Change.Setting REVERSE_SCANS = new Change.Setting("", "reverse_unordered_selects", "on");

    /** A callback takes several times as long as a VM step, so longer runs are counted in strides. */
    private static final long EXACT_VM_STEPS = 20_000;

    private static final int STRIDE = 100;
    private static final int VM_STEPS_PER_CLOCK_CHECK = 5_000;

    /** A counted run is limited by VM steps. The clock ends it only after this multiple of its time limit. */
    private static final int TIME_LIMIT_FACTOR = 30;

    /** Adds to a run's VM steps the work that the count does not show. */
    @FunctionalInterface
    public interface HiddenWorkEstimator {
        long weigh(Call call, Plan plan, long steps);
    }

    private final SqliteConnection database;
    private final CallText text;
    private final ParameterReader parameters;
    private final HiddenWorkEstimator workEstimator;
    private final Map<String, Map<String, String>> placeholderTypes = new HashMap<>();

    public SqliteRunner(SqliteConnection database, CallText text, ParameterReader parameters) {
        this(database, text, parameters, (call, plan, steps) -> steps);
    }

    public SqliteRunner(
            SqliteConnection database, CallText text, ParameterReader parameters, HiddenWorkEstimator workEstimator) {
        this.workEstimator = workEstimator;
        this.database = database;
        this.text = text;
        this.parameters = parameters;
    }

    /** The statements that give a view another definition. */
    public static List<String> replacementStatements(Name view, Change.Definition definition) {
        return List.of("DROP VIEW IF EXISTS " + view.sql(), definition.sql());
    }

    @Override
    public Dialect dialect() {
        return Dialect.SQLITE;
    }

    /** It runs replaced views. Steps never reach it, since the guard refuses them. */
    @Override
    public boolean runsScripts() {
        return true;
    }

    @Override
    public Signature describe(Call call) {
        List<ResultColumn> columns = Lists.transform(
                resultNames(call), name -> new ResultColumn(name, "value", ResultColumn.Equality.BY_VALUE));
        return new Signature(
                Expr.concat(columns, call.allChanges() ? WRITES : List.of()),
                placeholderTypes.computeIfAbsent(
                        call.sql(),
                        sql -> Placeholders.of(sql).isEmpty()
                                ? Map.of()
                                : Maps.transformValues(
                                        parameters.read(sql).types(),
                                        type -> type.family().name())));
    }

    @Override
    public Plan plan(Call call) {
        return withReplacements(call, () -> SqlitePlanReader.plan(database, text.filled(call), resultNames(call)));
    }

    @Override
    public RunProfile profile(Call call, Duration limit) {
        long allowed = (long) (limit.toMillis() * (double) RunProfile.STEPS_PER_MILLI);
        long steps;
        try {
            steps = countVmSteps(call, 1, Math.min(EXACT_VM_STEPS, allowed), limit);
        } catch (StatementFailure failure) {
            if (!failure.timedOut()) {
                throw failure;
            }
            steps = countVmSteps(call, STRIDE, allowed, limit);
        }
        Plan plan = plan(call);
        return new RunProfile(plan, 0, 0, 0, 0, Math.max(1, workEstimator.weigh(call, plan, steps)));
    }

    @Override
    public double time(Call call, Duration limit) {
        return run(call, VM_STEPS_PER_CLOCK_CHECK, within(limit), row -> true);
    }

    /** Quotes a text that could be taken for a number or a blob, since a value's type is part of the result. */
    @Override
    public void rows(Call call, Duration limit, RowSink sink) {
        if (!call.allChanges()) {
            run(call, VM_STEPS_PER_CLOCK_CHECK, within(limit), row -> sink.accept(values(row, true)));
            return;
        }
        String sql = text.filled(call);
        withReplacements(call, () -> {
            ChangeLog.start(database, sql);
            database.runInterruptibly(
                    sql,
                    VM_STEPS_PER_CLOCK_CHECK,
                    within(limit),
                    row -> sink.padded().accept(values(row, true)));
            return ChangeLog.read(database, resultNames(call).size() + WRITES.size()).stream()
                    .allMatch(sink::accept);
        });
    }

    @Override
    public Optional<List<List<@Nullable String>>> calculate(String query, Duration limit) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try {
            run(Call.of(query), VM_STEPS_PER_CLOCK_CHECK, within(limit), row -> rows.add(values(row, false)));
            return Optional.of(rows);
        } catch (Failure failure) {
            return Optional.empty();
        }
    }

    private List<String> resultNames(Call call) {
        return database.prepared(
                CallText.checked(call.sql()),
                statement ->
                        List.of(((CoreStatement) statement).pointer.<String[], SQLException>safeRun(DB::column_names)));
    }

    private long countVmSteps(Call call, int stride, long allowed, Duration limit) {
        // A virtual table keeps statements of its own, whose earlier runs would shift the count.
        database.reloadSchema();
        AtomicLong steps = new AtomicLong();
        BooleanSupplier inTime = within(limit.multipliedBy(TIME_LIMIT_FACTOR));
        run(
                call,
                stride,
                () -> steps.addAndGet(stride) <= allowed
                        && (steps.get() % VM_STEPS_PER_CLOCK_CHECK != 0 || inTime.getAsBoolean()),
                row -> true);
        return steps.get();
    }

    /** Returns the milliseconds, without the rollback. */
    private double run(Call call, int steps, BooleanSupplier watcher, SqliteConnection.RowReader<Boolean> reader) {
        String sql = text.filled(call);

        boolean backwards = call.settings().contains(REVERSE_SCANS);
        try {
            if (backwards) {
                database.execute("PRAGMA " + REVERSE_SCANS.name() + " = ON");
            }
            return withReplacements(call, () -> {
                Stopwatch stopwatch = Stopwatch.createStarted();
                database.runInterruptibly(sql, steps, watcher, reader);
                return stopwatch.elapsed().toNanos() / 1e6;
            });
        } finally {
            if (backwards) {
                database.execute("PRAGMA " + REVERSE_SCANS.name() + " = OFF");
            }
        }
    }

    private <T> T withReplacements(Call call, Supplier<T> work) {
        return database.rolledBack(() -> {
            call.replacements()
                    .forEach(view -> replacementStatements(view.name(), view.proposed())
                            .forEach(step -> database.execute(text.pinned(step))));
            return work.get();
        });
    }

    private static BooleanSupplier within(Duration limit) {
        Stopwatch stopwatch = Stopwatch.createStarted();
        return () -> stopwatch.elapsed().compareTo(limit) <= 0
                && !Thread.currentThread().isInterrupted();
    }

    private static List<@Nullable String> values(ResultSet row, boolean typed) throws SQLException {
        List<@Nullable String> values = new ArrayList<>();
        for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
            Object value = row.getObject(column);
            if (value instanceof byte[] bytes) {
                values.add("x" + Quoting.literal(HexFormat.of().formatHex(bytes)));
            } else if (value instanceof String string) {
                boolean ambiguous = Doubles.tryParse(string) != null
                        || string.endsWith("Inf")
                        || string.startsWith("'")
                        || string.startsWith("x'");
                values.add(typed && ambiguous ? Quoting.literal(string) : string);
            } else {
                values.add(value == null ? null : row.getString(column));
            }
        }
        return values;
    }
}
