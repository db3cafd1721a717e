package dev.sqlverdict.benchmark;

import static dev.sqlverdict.benchmark.CorpusDatabase.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.ast.TableName;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteLimits;

/** The SQL that stands in braces in the Tcl scripts of SQLite's {@code test} folder, replayed in memory. */
final class SqliteCorpus implements CorpusDatabase {
    private static final Pattern SKIPPED_FILES =
            Pattern.compile("corrupt|fuzz|malloc|fault|crash|ioerr|big|speed|limits|loadext");
    private static final String RESET = "reset_db";
    private static final Pattern SQL_OR_RESET = Pattern.compile(
            "\\b(?:(?:do_\\w+sql_test|do_eqp_test)\\s+\\S+|execsql2?|catchsql|db\\s+eval)\\s+\\{|reset_db|forcedelete test\\.db\\s");
    private static final Pattern REPLAYED =
            Pattern.compile("(?is)(create|alter|drop|insert|replace|update|delete)\\b.*");
    private static final int MAX_STEPS = 300_000;

    private final Path folder;
    private Connection connection = connect();

    SqliteCorpus(Path folder) throws SQLException {
        this.folder = folder;
    }

    private static Connection connect() throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:sqlite::memory:");
        connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, 100_000);
        ProgressHandler.setHandler(connection, MAX_STEPS, new ProgressHandler() {
            @Override
            protected int progress() {
                return 1;
            }
        });
        return connection;
    }

    @Override
    public Dialect dialect() {
        return Dialect.SQLITE;
    }

    @Override
    public List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".test"))
                    .filter(file -> !SKIPPED_FILES
                            .matcher(file.getFileName().toString())
                            .find())
                    .sorted()
                    .toList();
        }
    }

    @Override
    public List<String> open(Path file) throws IOException, SQLException {
        replay(RESET);
        String script = Files.readString(file, ISO_8859_1);
        List<String> statements = new ArrayList<>();
        Matcher start = SQL_OR_RESET.matcher(script);
        while (start.find()) {
            if (start.group().endsWith("{")) {
                ScriptSplitter.withoutDirectives(new StringReader(untilClosingBrace(script, start.end())))
                        .statements()
                        .forEach(entry -> statements.add(entry.sql()));
            } else {
                statements.add(RESET);
            }
        }
        return statements;
    }

    private static String untilClosingBrace(String script, int start) {
        int end = start;
        for (int depth = 1; depth > 0 && end < script.length(); end++) {
            depth += script.charAt(end) == '{' ? 1 : script.charAt(end) == '}' ? -1 : 0;
        }
        return script.substring(start, Math.max(start, end - 1));
    }

    @Override
    public void replay(String sql) throws SQLException {
        if (sql.equals(RESET)) {
            connection.close();
            connection = connect();
        } else if (REPLAYED.matcher(sql).matches()) {
            rows(connection, sql);
        }
    }

    @Override
    public String meaning(String sql) throws SQLException {
        // The last column of EXPLAIN is a comment.
        return columnNames(sql)
                + rows(connection, "EXPLAIN " + sql).stream()
                        .map(row -> row.subList(1, row.get(1).equals("Explain") ? 2 : 7))
                        .toList();
    }

    @Override
    public String plan(String sql) throws SQLException {
        return meaning(sql);
    }

    /** SQLite names an expression by its text, which printing may change, so only a name that is one word counts. */
    private String columnNames(String sql) throws SQLException {
        try (var statement = connection.prepareStatement(sql)) {
            List<String> names = new ArrayList<>();
            for (String name : statement
                    .unwrap(org.sqlite.core.CoreStatement.class)
                    .pointer
                    .safeRun((db, pointer) -> db.column_names(pointer))) {
                names.add(name.matches("(?i)(?!null$)[a-z_]\\w*") ? Ascii.toLowerCase(name) : "");
            }
            return names.toString();
        }
    }

    @Override
    public List<String> effect(String sql, Optional<TableName> target) throws SQLException {
        List<String> effect = new ArrayList<>(List.of(columnNames(sql)));
        rows(connection, "BEGIN");
        try {
            rows(connection, sql).forEach(row -> effect.add(row.toString()));
            if (target.isPresent()) {
                rows(connection, "SELECT * FROM " + target.get().sql()).forEach(row -> effect.add(row.toString()));
            }
        } finally {
            rows(connection, "ROLLBACK");
        }
        return effect;
    }

    @Override
    public Catalog catalog(List<TableName> names) throws SQLException {
        Map<Name, Table> tables = new HashMap<>();
        for (TableName name : names) {
            List<List<String>> columns = rows(
                    connection,
                    "SELECT lower(name), lower(type) FROM pragma_table_xinfo(" + Quoting.literal(name.name())
                            + ") WHERE hidden <> 1");
            if (!columns.isEmpty()) {
                Name stored = new Name("", name.name());
                tables.put(stored, CorpusDatabase.table(stored, columns));
            }
        }
        return new Catalog(tables, List.of(""), "", Map.of(), Dialect.SQLITE);
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
