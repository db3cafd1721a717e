package dev.sqlverdict.sqlite.scratch;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.engine.ParameterReader;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.engine.SessionTime;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.catalog.Affinity;
import dev.sqlverdict.sqlite.catalog.Schema;
import dev.sqlverdict.sqlite.connect.Database;
import dev.sqlverdict.sqlite.run.CallText;
import dev.sqlverdict.sqlite.run.SqliteRunner;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The scratch database for witnesses, in memory. It has the sandbox's tables, indexes and views, but no triggers. */
public final class SqliteScratch implements Scratch {
    /** Zones west and east of Greenwich. Neither has daylight saving, since a fixed offset stands in for each. */
    private static final List<String> ZONES = List.of("Pacific/Honolulu", "Asia/Kolkata");

    private final Database database = Database.inMemory();
    private final Catalog catalog;
    private final Constraints constraints;
    private final Schema schema;
    private final ParameterReader parameters;
    private final SessionTime copyTime;
    private final Set<Name> filled = new HashSet<>();
    private Runner runner;

    /** @param parameters finds the types of a statement's placeholders */
    public SqliteScratch(Schema schema, Catalog catalog, Instant moment, ParameterReader parameters) {
        this.schema = schema;
        this.parameters = parameters;
        copyTime = new SessionTime(moment, "UTC");
        this.catalog = catalog;
        constraints = new Constraints(catalog);
        schema.create(database, Set.of("table", "view", "index"), reportedWithTheCopy -> {});
        runner = runnerAt(copyTime);
    }

    @Override
    public Runner runner() {
        return runner;
    }

    @Override
    public Dataset load(Dataset dataset) {
        List<Row> rows = constraints.withoutOrphans(dataset.rows(), ForeignKey::validated);
        reset();
        List<Row> accepted = rows.stream().filter(this::insert).toList();
        return accepted.size() == rows.size() ? dataset.with(rows) : load(dataset.with(accepted));
    }

    @Override
    public void reset() {
        filled.forEach(table -> database.execute("DELETE FROM " + table.sql()));
        filled.clear();
    }

    @Override
    public List<String> script(Dataset dataset) {
        return dataset.rows().stream()
                .map(row -> statement(row, "INSERT") + ";")
                .toList();
    }

    @Override
    public SessionTime copyTime() {
        return copyTime;
    }

    @Override
    public List<String> otherZones() {
        return ZONES;
    }

    @Override
    public void setTime(SessionTime time) {
        runner = runnerAt(time);
    }

    @Override
    public String zoneScript(SessionTime time) {
        return Quoting.comment("Start SQLite with TZ=" + time.zone() + " in its environment.");
    }

    @Override
    public String clockScript(SessionTime time) {
        return Quoting.comment("Write " + new CallText(time).now()
                + " for 'now' and CURRENT_TIMESTAMP, and its date for CURRENT_DATE.");
    }

    @Override
    public List<List<Change.Setting>> otherPlans() {
        return List.of(List.of(SqliteRunner.BACKWARDS));
    }

    @Override
    public List<String> functionBodies(String name) {
        return List.of();
    }

    @Override
    public Optional<DataType> type(String name) {
        return Optional.of(Affinity.named(name));
    }

    @Override
    public List<String> strays(Column column, String value) {
        return Strays.of(column, value);
    }

    @Override
    public void close() {
        database.close();
    }

    private Runner runnerAt(SessionTime time) {
        CallText text = new CallText(time);
        text.pinDefinitions(database, schema);
        return new SqliteRunner(database, text, parameters);
    }

    private boolean insert(Row row) {
        try {
            // A table's own ON CONFLICT could drop this row or another in silence.
            database.execute(statement(row, "INSERT OR ABORT"));
            filled.add(row.table());
            return true;
        } catch (StatementFailure rejected) {
            return false;
        }
    }

    private String statement(Row row, String verb) {
        List<Column> columns = catalog.table(row.table()).orElseThrow().columns().stream()
                .filter(column -> !column.generated())
                .toList();
        String names = Quoting.identifiers(Lists.transform(columns, Column::name));
        List<String> values = Lists.transform(
                columns, column -> Affinity.constant(column.type(), row.values().get(column.name())));
        return "%s INTO %s (%s) VALUES (%s)".formatted(verb, row.table().sql(), names, String.join(", ", values));
    }
}
