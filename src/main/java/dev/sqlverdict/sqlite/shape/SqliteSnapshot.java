package dev.sqlverdict.sqlite.shape;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.ListMultimap;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.generate.bulk.ColumnShape;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.generate.bulk.TableShape;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sandbox.SnapshotFile;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sqlite.access.ShareCounter;
import dev.sqlverdict.sqlite.access.SqliteParameterReader;
import dev.sqlverdict.sqlite.access.WorkloadConditions;
import dev.sqlverdict.sqlite.catalog.SchemaStatements;
import dev.sqlverdict.sqlite.catalog.SqliteCatalog;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import dev.sqlverdict.sqlite.run.CallText;
import dev.sqlverdict.sqlite.run.SqliteRunner;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that the synthetic and shaped rungs read from a source. The components are the fields of a snapshot file.
 *
 * @param statistics the rows of {@code sqlite_stat1}, which hold counts and no values
 * @param plans the shape of the source's plan for each statement that it was asked about
 */
public record SqliteSnapshot(
        int format,
        String engine,
        Rung rung,
        Instant moment,
        SchemaStatements source,
        List<Shaped> tables,
        List<Statistic> statistics,
        Map<String, String> plans) {
    public static final String ENGINE = "sqlite";

    /** A table's shape, and the family of types that each column's values belong to. */
    public record Shaped(TableShape shape, Map<String, DataType.Family> families) {}

    public record Statistic(String table, @Nullable String index, String counts) {}

    /** Reads no row unless the filling is shaped. Statements are planned, and their conditions counted, but none is run. */
    public static SqliteSnapshot take(SqliteConnection database, SandboxContents contents) {
        Instant moment = Instant.now();
        SchemaStatements schema = SchemaStatements.read(database);
        if (!(contents instanceof SandboxContents.Shaped shaped)) {
            return new SqliteSnapshot(
                    SnapshotFile.FORMAT, ENGINE, Rung.SYNTHETIC, moment, schema, List.of(), List.of(), Map.of());
        }
        Catalog catalog = SqliteCatalog.withStatistics(database, reportedWithTheCopy -> {});
        CallText text = new CallText(moment);
        StatementRunner runner = new SqliteRunner(database, text, new SqliteParameterReader(database, catalog));
        Map<String, String> plans = new LinkedHashMap<>();
        for (Call call : shaped.asked()) {
            try {
                plans.put(text.filled(call), runner.plan(call).shape());
            } catch (Failure invalid) {
                // Its baseline will fail too, and say why.
            }
        }
        Set<String> literals = Stream.concat(
                        plans.keySet().stream(), schema.entries().stream().map(SchemaStatements.Entry::sql))
                .flatMap(sql -> SqlWords.of(sql).literals().stream())
                .collect(toImmutableSet());
        WorkloadConditions workloadConditions = WorkloadConditions.of(List.copyOf(plans.keySet()), catalog);
        ShareCounter counter = new ShareCounter(database);
        List<Shaped> tables = catalog.tables().values().stream()
                .filter(table -> table.bytes() > 0)
                .map(table -> shaped(
                        table,
                        workloadConditions.conditions().get(table.name()).stream()
                                .map(each -> each.withShare(
                                        counter.share(table, each.condition()).orElse(Selectivity.UNKNOWN)))
                                .toList(),
                        literals,
                        moment))
                .toList();
        List<Statistic> statistics = SqliteCatalog.analyzed(database).isEmpty()
                ? List.of()
                : database.query(
                        "SELECT tbl, idx, stat FROM sqlite_stat1",
                        row -> new Statistic(row.getString(1), row.getString(2), row.getString(3)));
        return new SqliteSnapshot(SnapshotFile.FORMAT, ENGINE, Rung.SHAPED, moment, schema, tables, statistics, plans);
    }

    private static Shaped shaped(Table table, List<Selectivity> conditions, Set<String> literals, Instant moment) {
        long rows = (long) table.rows();
        ListMultimap<String, String> limits = Selectivity.limits(conditions, Dialect.SQLITE);
        Map<String, ColumnShape> columns = new LinkedHashMap<>();
        Map<String, DataType.Family> families = new LinkedHashMap<>();
        for (Column column : table.columns()) {
            families.put(column.name(), column.type().family());
            ColumnStatistics statistics = column.statistics();
            if (statistics != null) {
                ColumnShape shape =
                        ColumnShape.of(column.type(), statistics, rows, literals, limits.get(column.name()), moment);
                columns.put(column.name(), shape);
            }
        }
        return new Shaped(new TableShape(table.name(), rows, columns, conditions), families);
    }
}
