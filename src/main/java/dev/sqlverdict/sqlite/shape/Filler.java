package dev.sqlverdict.sqlite.shape;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.generate.bulk.Cells;
import dev.sqlverdict.generate.bulk.Evaluator;
import dev.sqlverdict.generate.bulk.GeneratedTable;
import dev.sqlverdict.generate.bulk.Generator;
import dev.sqlverdict.generate.bulk.ParsedTexts;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.access.Demands;
import dev.sqlverdict.sqlite.access.SqliteParameterReader;
import dev.sqlverdict.sqlite.catalog.Affinity;
import dev.sqlverdict.sqlite.catalog.SqliteCatalog;
import dev.sqlverdict.sqlite.connect.Database;
import dev.sqlverdict.sqlite.run.CallText;
import dev.sqlverdict.sqlite.run.Planner;
import dev.sqlverdict.sqlite.run.SqliteRunner;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Creates a snapshot's objects in an empty database, and fills its tables with generated rows. Shaped rows follow the
 * snapshot's distributions; synthetic rows use defaults.
 */
public record Filler(SqliteSnapshot snapshot, Filling filling) {
    private static final long SEED = 1;

    private static final int ROWS_PER_INSERT = 500;
    private static final double NOTABLE_LOSS = 0.1;

    public void fill(Database database, Progress progress, Consumer<String> notes) {
        // Unique indexes turn away the rows that would repeat a key.
        snapshot.source().create(database, Set.of("table", "view", "index"), notes);
        if (!(filling instanceof Filling.Empty)) {
            List<GeneratedTable> tables = generate(database);
            database.execute("BEGIN");
            for (GeneratedTable table : tables) {
                String name = table.table().name().sql();
                progress.report("Generating rows", tables.indexOf(table), tables.size(), name);
                load(database, table, notes);
            }
            database.execute("COMMIT");
            analyze(database);
        }
        snapshot.source().create(database, Set.of("trigger"), notes);
    }

    /** Why what was measured for the call may not hold on the source. */
    public Optional<String> doubt(Call call, Plan plan) {
        if (!(filling instanceof Filling.Shaped)) {
            return Optional.of(
                    "synthetic rows have none of the source's volumes and distributions; --data shaped would settle it");
        } else if (plan.root().steps().anyMatch(Planner::readsVirtualTable)) {
            return Optional.of("it reads a virtual table, whose rows are not shaped; --data real would settle it");
        }
        return Optional.ofNullable(snapshot.plans().get(new CallText(snapshot.moment()).filled(call)))
                .filter(shape -> !shape.equals(plan.shape()))
                .map(shape -> "its plan on shaped rows is not the source's; --data real would settle it");
    }

    private List<GeneratedTable> generate(Database database) {
        Map<Name, SqliteSnapshot.Shaped> known = Maps.uniqueIndex(
                filling instanceof Filling.Shaped ? snapshot.tables() : List.of(),
                each -> each.shape().table());
        Catalog declared = SqliteCatalog.structure(database, reportedWithTheCopy -> {});
        CallText text = new CallText(snapshot.moment());
        List<Call> calls =
                filling instanceof Filling.Shaped shaped ? shaped.calls() : ((Filling.Synthetic) filling).calls();
        Demands demands = Demands.of(
                calls.stream()
                        .filter(call -> CallText.obstacle(call.sql()).isEmpty())
                        .map(text::filled)
                        .toList(),
                declared);
        Catalog catalog = ParsedTexts.retype(
                declared.withColumns((table, column) -> Optional.ofNullable(known.get(table.name()))
                        .map(each -> each.families().get(column.name()))
                        .map(family -> column.withType(Affinity.as(column.type(), family)))
                        .orElse(column)),
                Lists.transform(calls, Call::sql));
        Collection<Table> tables =
                Collections2.filter(catalog.tables().values(), table -> table.kind() == Table.Kind.TABLE);
        long defaultRows = TableShape.defaultRows(tables.size());
        List<TableShape> shapes = new ArrayList<>();
        for (Table table : tables) {
            SqliteSnapshot.Shaped source = known.get(table.name());
            TableShape shape =
                    source == null ? new TableShape(table.name(), defaultRows, Map.of(), List.of()) : source.shape();
            shapes.add(shape.withConditions(demands.conditions().get(table.name())));
        }
        Runner runner = new SqliteRunner(database, text, new SqliteParameterReader(database, catalog));
        Evaluator evaluator = new SqliteEvaluator(runner);
        return new Generator(catalog, shapes, List.copyOf(demands.joins()), evaluator, snapshot.moment(), SEED)
                .generate();
    }

    private static void load(Database database, GeneratedTable generated, Consumer<String> notes) {
        Name table = generated.table().name();
        List<Column> columns = generated.table().columns().stream()
                .filter(column -> !column.generated())
                .toList();
        List<Cells> cells =
                columns.stream().map(column -> generated.cells(column.name())).toList();
        String insert = "INSERT OR IGNORE INTO " + table.sql() + " ("
                + Quoting.identifiers(Lists.transform(columns, Column::name)) + ") VALUES ";
        try {
            for (long start = 0; start < generated.rows(); start += ROWS_PER_INSERT) {
                database.execute(LongStream.range(start, Math.min(generated.rows(), start + ROWS_PER_INSERT))
                        .mapToObj(row -> IntStream.range(0, columns.size())
                                .mapToObj(index -> Affinity.constant(
                                        columns.get(index).type(),
                                        cells.get(index).at(row)))
                                .collect(joining(", ", "(", ")")))
                        .collect(joining(", ", insert, "")));
            }
            long lost = generated.rows() - database.number("SELECT count(*) FROM " + table.sql());
            if (lost > NOTABLE_LOSS * generated.rows()) {
                notes.accept("Generated rows that broke a constraint were left out: %d%% of %s."
                        .formatted(100 * lost / generated.rows(), table));
            }
        } catch (StatementFailure failure) {
            Database.rethrowIfFatal(failure);
            notes.accept("Not all rows could be generated for " + table + ": " + failure.getMessage() + ".");
        }
    }

    /** A shaped sandbox gets the source's statistics, or lacks them as the source does. */
    private void analyze(Database database) {
        database.execute(filling instanceof Filling.Shaped ? "ANALYZE sqlite_schema" : "ANALYZE");
        database.execute("DROP TABLE sqlite_stat4");
        if (filling instanceof Filling.Shaped) {
            snapshot.statistics()
                    .forEach(each -> database.execute(
                            "INSERT INTO sqlite_stat1 VALUES (?, nullif(?, ''), ?)",
                            each.table(),
                            Strings.nullToEmpty(each.index()),
                            each.counts()));
        }
        database.reload();
    }
}
