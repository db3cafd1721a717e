package dev.sqlverdict.postgres.shape;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.IndexExpressions;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.SchemaBlueprint;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.run.ExplainOutput;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans the workload's statements on the source, and counts its conditions there. It never runs the user's code. */
final class SourceProbe {
    /** 128 MB, at the usual page size. */
    private static final double MAX_PAGES = 16_384;

    /** A small first sample settles each condition that at least this share of its rows pass, and as many fail. */
    private static final double FIRST_SAMPLE_PAGES = 2_048;

    private static final double CONCLUSIVE_SHARE = 0.03;

    private static final int CONDITIONS_PER_SCAN = 200;
    private static final int TIME_LIMIT_SECONDS = 30;
    /** The driver closes a session whose DateStyle is not ISO, and temp_buffers cannot change once it is in use. */
    private static final Set<String> SKIPPED_SETTINGS = Set.of("DateStyle", "temp_buffers");
    /** Keeps readers of pg_stat_statements from taking these statements for the application's. */
    private static final String MARK = "/* sqlverdict */";

    /**
     * What a sample of a table showed.
     *
     * @param rows in the whole table
     * @param whole whether the sample was all of it
     */
    record Counts(long rows, boolean whole, List<Selectivity> selectivities) {}

    private final Session session;
    private final SchemaBlueprint blueprint;
    private final Set<String> volatileFunctions;
    private final Set<String> rowFunctions;

    SourceProbe(Session session, SchemaBlueprint blueprint) {
        this.session = session;
        this.blueprint = blueprint;
        volatileFunctions = functions("provolatile = 'v'");
        rowFunctions = functions("""
                pronamespace <> 'pg_catalog'::regnamespace AND pronargs - pronargdefaults <= 1
                AND proargtypes[0] IN (SELECT oid FROM pg_type WHERE typtype IN ('c', 'p'))""");
    }

    /** Returns nothing if planning might run the user's code, or if the source refuses the statement. */
    Optional<Plan> plan(String statement) {
        // A text that does not parse may hold anything, such as a second statement.
        boolean unfit = SqlParser.statementOrOpaque(statement, Dialect.POSTGRESQL)
                .query()
                .map(this::mayCallRowFunction)
                .orElse(true);
        return unfit || !blueprint.callsOnlyBuiltIns(statement)
                ? Optional.empty()
                : attempt(
                        "",
                        () -> ExplainOutput.plan(
                                session.text("EXPLAIN " + MARK + " (VERBOSE, FORMAT JSON) " + statement)));
    }

    /** {@code orders.total} may be a call of {@code total(orders)}. */
    private boolean mayCallRowFunction(Node statement) {
        return Streams.concat(
                        statement.all(Expr.ColumnName.class).stream()
                                .filter(column -> column.relation() != null)
                                .map(Expr.ColumnName::name),
                        statement.all(Expr.FieldAccess.class).stream().map(Item::nameOf),
                        References.possibleNames(statement).stream())
                .anyMatch(rowFunctions::contains);
    }

    /**
     * Counts rows and selectivities in a sample. A condition that cannot be counted gets an unknown selectivity.
     * Returns nothing if not even the rows can be counted.
     */
    Optional<Counts> count(SourceTable table, List<Selectivity> conditions) {
        double pages = Math.max(1, table.size().pages());
        List<Selectivity> harmless =
                conditions.stream().filter(this::isHarmless).toList();
        Map<Selectivity, Double> shares = new HashMap<>();
        if (pages > 2 * FIRST_SAMPLE_PAGES && !harmless.isEmpty()) {
            sample(table, FIRST_SAMPLE_PAGES / pages, harmless, shares);
        }
        double part = Math.min(1, MAX_PAGES / pages);
        List<Selectivity> unsettled = harmless.stream()
                .filter(each -> Math.abs(shares.getOrDefault(each, 0.0) - 0.5) > 0.5 - CONCLUSIVE_SHARE)
                .toList();
        return sample(table, part, unsettled, shares)
                .map(rows -> new Counts(
                        Math.round(rows / part),
                        part == 1,
                        conditions.stream()
                                .map(each -> each.withShare(shares.getOrDefault(each, Selectivity.UNKNOWN)))
                                .toList()));
    }

    /** Returns the number of rows in that fraction of the table, and adds each counted selectivity to the map. */
    private Optional<Long> sample(
            SourceTable table, double part, List<Selectivity> conditions, Map<Selectivity, Double> shares) {
        List<Long> sampled = new ArrayList<>();
        Deque<List<Selectivity>> batches = new ArrayDeque<>(
                conditions.isEmpty() ? List.of(conditions) : Lists.partition(conditions, CONDITIONS_PER_SCAN));
        Stopwatch spent = Stopwatch.createStarted();
        while (!batches.isEmpty() && spent.elapsed().toSeconds() < TIME_LIMIT_SECONDS) {
            List<Selectivity> batch = batches.remove();
            Optional<List<Long>> counts = scan(table, part, batch);
            if (counts.isPresent()) {
                long rows = counts.get().get(0);
                sampled.add(rows);
                for (int index = 0; index < batch.size(); index++) {
                    long passed = counts.get().get(index + 1);
                    // A condition that no sampled row passes most likely selects one row of the table.
                    shares.put(
                            batch.get(index), (passed == 0 && part < 1 ? part : (double) passed) / Math.max(1, rows));
                }
            } else if (batch.size() > 1) {
                // Split the batch to isolate a condition that fails on rows which its query never reaches.
                batches.addAll(Lists.partition(batch, (batch.size() + 1) / 2));
            }
        }
        return sampled.stream().findFirst();
    }

    private Optional<List<Long>> scan(SourceTable table, double part, List<Selectivity> conditions) {
        String sql = "SELECT %s ARRAY[count(*)%s] AS counts FROM ONLY %s TABLESAMPLE SYSTEM (%s) REPEATABLE (1)"
                .formatted(
                        MARK,
                        conditions.stream()
                                .map(each -> ", count(*) FILTER (WHERE " + each.condition() + ")")
                                .collect(joining()),
                        table.name(),
                        100 * part);
        return attempt(
                "SET LOCAL max_parallel_workers_per_gather = 0;",
                () -> Lists.transform(
                        session.query(sql, row -> Session.strings(row, "counts"))
                                .get(0),
                        Long::valueOf));
    }

    private boolean isHarmless(Selectivity selectivity) {
        Expr condition = IndexExpressions.parse(selectivity.condition(), Dialect.POSTGRESQL);
        return Stream.concat(
                        References.functions(condition).stream().map(Name::name),
                        References.possibleNames(condition).stream())
                .noneMatch(volatileFunctions::contains);
    }

    /** Runs the work under the application's settings. Errors are dropped, since their messages may quote a row. */
    private <T> Optional<T> attempt(String settings, Supplier<T> work) {
        session.execute("SAVEPOINT probe");
        try {
            Map<String, String> values =
                    Maps.filterKeys(blueprint.settingValues(), name -> !SKIPPED_SETTINGS.contains(name));
            session.text(
                    "SELECT " + MARK
                            + " count(set_config(name, value, true)) FROM unnest(?::text[], ?::text[]) AS s (name, value)",
                    values.keySet().toArray(String[]::new),
                    values.values().toArray(String[]::new));
            session.execute(
                    settings + "SET LOCAL jit = off; SET LOCAL statement_timeout = '" + TIME_LIMIT_SECONDS + "s'");
            return Optional.of(work.get());
        } catch (StatementFailure refused) {
            return Optional.empty();
        } finally {
            session.execute("ROLLBACK TO probe; RELEASE probe");
        }
    }

    private Set<String> functions(String condition) {
        return Set.copyOf(session.query("SELECT proname FROM pg_proc WHERE " + condition, row -> row.getString(1)));
    }
}
