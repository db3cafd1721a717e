package dev.sqlverdict.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.Shell;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * On generated schemas and workloads, rows that are legal before apply.sql are legal after it. The rows are drawn here, from values
 * that the product's own search does not use. {@code -Dseeds=20} tries more schemas.
 */
class LegalWritesPropertyTest {
    private static final int COLUMNS = 7;
    private static final int TRIED_ROWS = 150;

    /**
     * A kind of column, in whose SQL {@code @} stands for its name.
     *
     * @param filling today's value in row {@code g}
     * @param tomorrow values that may be written later, legal or not
     * @param filters what a query may ask, each with the key of an index that a careless proposer would offer for it
     */
    private record ColumnKind(List<String> types, String filling, List<String> tomorrow, List<List<String>> filters) {}

    private record Column(String name, String type, ColumnKind kind, List<String> filter) {
        String named(String sql) {
            return sql.replaceAll("@(?!>)", name);
        }
    }

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("seeds", 1));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inPostgres(long seed) throws SQLException {
        Random random = new Random(seed);
        List<Column> columns = columns(postgresKinds(random), random);
        try (TestDatabase database = TestDatabase.create(schema(columns, "generate_series(1, 12000) g"));
                Connection connection = database.dataSource().getConnection()) {
            database.execute("VACUUM ANALYZE");
            check(columns, database.url(), connection, script -> Shell.psql(database.url(), script), random);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void inSqlite(long seed) throws SQLException {
        Random random = new Random(seed);
        List<Column> columns = columns(sqliteKinds(), random);
        Path file = folder.resolve("app.sqlite");
        String numbers =
                "(WITH RECURSIVE s(g) AS (SELECT 1 UNION ALL SELECT g + 1 FROM s WHERE g < 9000) SELECT g FROM s)";
        try (Connection connection = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = connection.createStatement()) {
            statement.executeUpdate(schema(columns, numbers) + "ANALYZE;");
            check(columns, file.toString(), connection, script -> Shell.sqlite(file, script), random);
        }
    }

    /** Applies the rules' advice, and then what is accepted of the careless proposer's. */
    private void check(
            List<Column> columns, String source, Connection connection, Consumer<String> apply, Random random)
            throws SQLException {
        String queries = columns.stream()
                .map(column ->
                        "SELECT id FROM t WHERE " + column.named(column.filter().get(0)) + ";\n")
                .collect(joining());
        String careless = columns.stream()
                .map(column -> "CREATE INDEX i_%s ON t %s;\n"
                        .formatted(column.name(), column.named(column.filter().get(1))))
                .collect(joining());
        List<String> legal = accepted(rows(columns, random), connection);
        Run tuned = Run.of(folder, "tune", "--db", source, "--data", "real", queries);
        Run verified = Run.of(folder, "verify", "--db", source, "--data", "real", "--proposal", careless, queries);

        assertThat(legal).hasSizeGreaterThan(TRIED_ROWS / 3);
        assertThat(tuned.outcomes()).as(tuned.output()).containsValue("improved");
        for (Run run : List.of(tuned, verified)) {
            apply.accept(run.file("apply.sql"));
            assertThat(accepted(legal, connection).size()).as(run.output()).isEqualTo(legal.size());
            apply.accept(run.file("undo.sql"));
        }
        // The rows can tell: with the indexes that were turned down, some of them fail.
        assertThat(verified.verdicts()).as(verified.output()).contains("rejects_writes");
        apply.accept(careless);
        assertThat(accepted(legal, connection).size()).as(verified.output()).isLessThan(legal.size());
    }

    private static List<ColumnKind> postgresKinds(Random random) {
        String ascii = Quoting.literal(text(random, 5000, 'A', 58));
        String wide = text(random, 1000, 0x4E00, 20000);
        return List.of(
                new ColumnKind(
                        List.of(
                                "text",
                                "varchar(8000)",
                                "varchar(1000)",
                                "varchar(200)",
                                "text CHECK (length(@) <= 1000)"),
                        "md5(g::text)",
                        List.of(ascii, Quoting.literal(wide), Quoting.literal(wide.substring(0, 200)), "''"),
                        List.of(
                                List.of("@ = md5('7')", "(@)"),
                                List.of("lower(@) = md5('7')", "(lower(@))"),
                                List.of("@ LIKE 'abc%'", "(@ text_pattern_ops)"),
                                List.of("@ > 'ffe'", "(@)"))),
                new ColumnKind(
                        List.of("text", "varchar(12)", "text CHECK (@ ~ '^[0-9]{1,8}$')"),
                        "g::text",
                        List.of("'R-17'", "'4000000000'", "'12'", "'1,5'"),
                        List.of(List.of("@::int = 301", "((@::int))"))),
                new ColumnKind(
                        List.of("int", "int CHECK (@ >= 0)", "int CHECK (@ > 0)", "numeric(6, 1)"),
                        "1 + g % 9",
                        List.of("0", "-3", "2000000000", "4"),
                        List.of(
                                List.of("@ > 0 AND id / @ = 777", "((id / @))"),
                                List.of("id / @ = 777", "((id / @))"),
                                List.of("id * @ = 777", "((id * @))"))),
                new ColumnKind(
                        List.of("jsonb"),
                        "jsonb_build_object('ref', g)",
                        List.of(
                                "'{\"ref\": \"home\"}'",
                                "'[1]'",
                                "'{\"ref\": {}}'",
                                "jsonb_build_object('ref', " + ascii + ")"),
                        List.of(
                                List.of("(@ ->> 'ref')::int = 300", "(((@ ->> 'ref')::int))"),
                                List.of("@ ->> 'ref' = '300'", "((@ ->> 'ref'))"),
                                List.of("@ @> '{\"ref\": 300}'", "USING gin (@)"))),
                new ColumnKind(
                        List.of("text[]", "varchar(30)[]"),
                        "ARRAY['t' || g % 2000]",
                        List.of("ARRAY[" + ascii + "]", "'{NULL}'", "'{}'"),
                        List.of(List.of("@ && '{t7}'", "USING gin (@)"))),
                new ColumnKind(
                        List.of("numeric", "numeric(12, 2)"),
                        "g * 7 % 5000",
                        List.of(text(random, 7000, '1', 9), "0", "'NaN'"),
                        List.of(List.of("@ = 77", "(@)"), List.of("@ < 9", "(@)"))));
    }

    private static List<ColumnKind> sqliteKinds() {
        return List.of(
                new ColumnKind(
                        List.of("TEXT", "JSON", "TEXT CHECK (json_valid(@))"),
                        "json_object('ref', g)",
                        List.of("'not json'", "'{\"ref\": '", "'[1]'", "'{\"ref\": \"home\"}'"),
                        List.of(
                                List.of("json_extract(@, '$.ref') = 300", "(json_extract(@, '$.ref'))"),
                                List.of("@ ->> 'ref' = 300", "(@ ->> 'ref')"))),
                new ColumnKind(
                        List.of("INT", "INT CHECK (@ BETWEEN -99999 AND 99999)"),
                        "g - 4000",
                        List.of("-9223372036854775807 - 1", "0", "'many'"),
                        List.of(List.of("abs(@) = 77", "(abs(@))"), List.of("id / @ = 77", "(id / @)"))),
                new ColumnKind(
                        List.of("TEXT", "DATETIME", "TEXT CHECK (@ GLOB '[0-9]*')"),
                        "datetime(1700000000 + g * 9000, 'unixepoch')",
                        List.of("'Now'", "'soon'", "2460000"),
                        List.of(List.of("date(@) = '2024-03-15'", "(date(@))"), List.of("@ < '2023-11-20'", "(@)"))),
                new ColumnKind(
                        List.of("TEXT"),
                        "'Name ' || g",
                        List.of("hex(randomblob(6000))", "x'00'"),
                        List.of(List.of("lower(@) = 'name 7'", "(lower(@))"))));
    }

    /** Each kind at least once, in a random variant. */
    private static List<Column> columns(List<ColumnKind> kinds, Random random) {
        List<ColumnKind> shuffled = new ArrayList<>(kinds);
        Collections.shuffle(shuffled, random);
        return IntStream.range(0, COLUMNS)
                .mapToObj(number -> {
                    ColumnKind kind = shuffled.get(number % shuffled.size());
                    return new Column("c" + number, any(kind.types(), random), kind, any(kind.filters(), random));
                })
                .toList();
    }

    private static String schema(List<Column> columns, String numbers) {
        return "CREATE TABLE t (id integer PRIMARY KEY, %s); INSERT INTO t SELECT g, %s FROM %s;"
                .formatted(
                        columns.stream()
                                .map(column -> column.named("@ " + column.type()))
                                .collect(joining(", ")),
                        columns.stream().map(column -> column.kind().filling()).collect(joining(", ")),
                        numbers);
    }

    /** Each sets one column or two. */
    private static List<String> rows(List<Column> columns, Random random) {
        return Stream.generate(() -> {
                    List<Column> set = Stream.generate(() -> any(columns, random))
                            .limit(1 + random.nextInt(2))
                            .distinct()
                            .toList();
                    return "INSERT INTO t (id, %s) VALUES (900001, %s)"
                            .formatted(
                                    set.stream().map(Column::name).collect(joining(", ")),
                                    set.stream()
                                            .map(column -> any(column.kind().tomorrow(), random))
                                            .collect(joining(", ")));
                })
                .limit(TRIED_ROWS)
                .toList();
    }

    private static List<String> accepted(List<String> inserts, Connection connection) throws SQLException {
        List<String> accepted = new ArrayList<>();
        connection.setAutoCommit(false);
        for (String insert : inserts) {
            if (succeeds(insert, connection)) {
                accepted.add(insert);
            }
            connection.rollback();
        }
        connection.setAutoCommit(true);
        return accepted;
    }

    private static boolean succeeds(String insert, Connection connection) {
        try (Statement statement = connection.createStatement()) {
            return statement.executeUpdate(insert) == 1;
        } catch (SQLException rejected) {
            return false;
        }
    }

    private static String text(Random random, int length, int first, int count) {
        return new String(random.ints(length, first, first + count).toArray(), 0, length);
    }

    private static <T> T any(List<T> values, Random random) {
        return values.get(random.nextInt(values.size()));
    }
}
