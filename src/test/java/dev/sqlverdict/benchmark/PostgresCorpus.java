package dev.sqlverdict.benchmark;

import static dev.sqlverdict.benchmark.CorpusDatabase.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Splitter;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** PostgreSQL's {@code src/test/regress}, replayed by a role that is no superuser and so cannot reach outside its database. */
final class PostgresCorpus implements CorpusDatabase {
    private static final Pattern SKIPPED_FILES =
            Pattern.compile("psql.*|infinite_recurse|largeobject|.*(pub|subscr).*tion");
    private static final Pattern REPLAYED = Pattern.compile(
            "(?is)(insert|prepare|set\\s+search_path|reset\\s+search_path|(create|alter|drop)(\\s+\\w+){0,3}?\\s+(table|view"
                    + "|function|type|domain|schema|sequence|aggregate|operator|collation|cast|text|unique))\\b.*");
    private static final Pattern HEAVY = Pattern.compile("generate_series\\([^)]*\\d{4}");
    private static final Pattern COPY = Pattern.compile("COPY (\\w+) FROM :'filename'");
    private static final int COPIED_ROWS = 300;

    /** The server stores a BEGIN ATOMIC body as a tree, and prints it from that. The exception undoes the function. */
    private static final String DEPARSE = """
            CREATE SCHEMA judge;
            CREATE FUNCTION judge.deparse(sql text) RETURNS text LANGUAGE plpgsql AS $$
            DECLARE body text;
            BEGIN
              EXECUTE 'CREATE FUNCTION judge.probe() RETURNS void BEGIN ATOMIC ' || sql || E'\\n; END';
              body := pg_get_function_sqlbody(to_regproc('judge.probe'));
              RAISE SQLSTATE 'UNDO0';
            EXCEPTION WHEN SQLSTATE 'UNDO0' THEN RETURN body;
            END $$""";

    private final Path folder;
    private final TestDatabase database = TestDatabase.create(DEPARSE);
    private Session session = database.logins().owner().open();
    private final Map<Name, Boolean> functions = CatalogReader.read(session).functions();

    PostgresCorpus(Path folder) {
        this.folder = folder;
        if (session.text("SHOW is_superuser").equals("on")) {
            throw new IllegalStateException("the corpus must not be replayed by a superuser");
        }
    }

    @Override
    public Dialect dialect() {
        return Dialect.POSTGRESQL;
    }

    @Override
    public List<Path> files() throws IOException {
        return Files.readAllLines(folder.resolve("parallel_schedule")).stream()
                .filter(line -> line.startsWith("test: "))
                .flatMap(line -> Splitter.on(' ').splitToStream(line).skip(1))
                .filter(SKIPPED_FILES.asMatchPredicate().negate())
                .map(name -> folder.resolve("sql/" + name + ".sql"))
                .toList();
    }

    @Override
    public List<String> open(Path file) throws IOException {
        session.close();
        session = database.logins().owner().open();
        session.execute("SET statement_timeout = '1s'; SET jit = off; SET synchronous_commit = off;"
                + " SET max_parallel_workers_per_gather = 0; SET client_min_messages = error");
        return ScriptSplitter.withoutDirectives(new StringReader(Files.readString(file, ISO_8859_1)))
                .statements()
                .stream()
                .map(ScriptSplitter.Entry::sql)
                .toList();
    }

    @Override
    public void replay(String sql) throws IOException, SQLException {
        Matcher copy = COPY.matcher(sql);
        if (copy.matches()) {
            Path data = folder.resolve("data/" + copy.group(1).replace("tenk1", "tenk") + ".data");
            if (Files.exists(data)) {
                List<String> lines = Files.readAllLines(data, ISO_8859_1);
                String first = String.join("\n", lines.subList(0, Math.min(COPIED_ROWS, lines.size())));
                session.driver().getCopyAPI().copyIn("COPY " + copy.group(1) + " FROM STDIN", new StringReader(first));
            }
        } else if (REPLAYED.matcher(sql).matches() && !HEAVY.matcher(sql).find()) {
            rows(session.jdbc(), sql);
        }
    }

    @Override
    public String meaning(String sql) throws SQLException {
        return rows(session.jdbc(), "SELECT judge.deparse(" + Quoting.literal(sql) + ")")
                .get(0)
                .get(0);
    }

    @Override
    public String plan(String sql) throws SQLException {
        return columnNames(sql) + rows(session.jdbc(), "EXPLAIN (VERBOSE, COSTS OFF) " + sql);
    }

    private String columnNames(String sql) throws SQLException {
        // To the driver, a lone question mark is a parameter.
        try (var statement = session.jdbc().prepareStatement(sql.replace("?", "??"))) {
            var columns = statement.getMetaData();
            List<String> names = new ArrayList<>();
            for (int column = 1; columns != null && column <= columns.getColumnCount(); column++) {
                names.add(columns.getColumnLabel(column).replace("??", "?") + " " + columns.getColumnType(column));
            }
            return names.toString();
        }
    }

    @Override
    public List<String> effect(String sql, Optional<TableName> target) throws SQLException {
        List<String> effect = new ArrayList<>(List.of(columnNames(sql)));
        session.begin(true);
        try {
            rows(session.jdbc(), sql).forEach(row -> effect.add(row.toString()));
            if (target.isPresent()) {
                rows(session.jdbc(), "TABLE " + target.get().sql()).forEach(row -> effect.add(row.toString()));
            }
        } finally {
            session.rollBack();
        }
        return effect;
    }

    @Override
    public Catalog catalog(List<TableName> names) {
        Map<Name, Table> tables = new HashMap<>();
        for (TableName name : names) {
            List<List<String>> columns = session.query(
                    "SELECT attname, (SELECT typname FROM pg_catalog.pg_type WHERE oid = atttypid)"
                            + " FROM pg_catalog.pg_attribute"
                            + " WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
                    row -> List.of(row.getString(1), row.getString(2)),
                    name.sql());
            if (!columns.isEmpty()) {
                Name stored = new Name(name.schema() == null ? "public" : name.schema(), name.name());
                tables.put(stored, CorpusDatabase.table(stored, columns));
            }
        }
        return new Catalog(tables, List.of("public"), "", functions);
    }

    @Override
    public void close() {
        session.close();
        database.close();
    }
}
