package dev.sqlverdict.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.proposal.ProposalFile;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * Tunes a SQLite workload, and scores the advice by the clock beside that of the {@code sqlite3} program's {@code .expert}.
 *
 * <p>Arguments: a database file, which is only read; a query file; and optionally a script that first fills or scales a copy of the
 * database, with its scale factor. The property {@code sqlite3} names the program, and {@code runs} how often to tune.
 */
public final class SqliteBenchmark {
    private static final int ROUNDS = 5;
    private static final double ENOUGH_MILLIS = 1000;
    /** A quick text is repeated for so long, since the run before it has emptied the processor's caches. */
    private static final Duration TURN = Duration.ofMillis(10);

    private static final double SLOWER = 1.2;

    /** A copy of the database with an advisor's DDL applied, and that advisor's text for each statement. */
    private record Advised(String advisor, SqliteConnection database, Map<String, String> rewrites, long bytes) {}

    private SqliteBenchmark() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory("benchmark");
        try {
            Path source = folder.resolve("source.sqlite");
            if (Files.exists(Path.of(arguments[0]))) {
                Files.copy(Path.of(arguments[0]), source);
            }
            if (arguments.length > 2) {
                apply(
                                source,
                                "CREATE TEMP TABLE scale AS SELECT " + Double.parseDouble(arguments[3]) + " AS factor;"
                                        + TextFile.read(Path.of(arguments[2])))
                        .close();
            }
            compare(source, Path.of(arguments[1]), folder);
        } finally {
            FileUtils.deleteDirectory(folder.toFile());
        }
    }

    private static void compare(Path source, Path queries, Path folder) throws IOException, InterruptedException {
        Stopwatch tuning = Stopwatch.createStarted();
        List<Run> runs = Stream.generate(
                        () -> Run.of(folder, "tune", "--db", source.toString(), "--data", "real", queries.toString()))
                .limit(Integer.getInteger("runs", 1))
                .toList();
        Run run = runs.get(0);
        System.out.printf(
                "%s%d runs in %s, with %d different results%n",
                run.output(),
                runs.size(),
                tuning,
                runs.stream()
                        .map(each -> each.file("apply.sql")
                                + rewrites(each)
                                + each.report().findValues("score"))
                        .distinct()
                        .count());

        List<Statement> statements = QueryFile.parse(TextFile.read(queries)).statements();
        List<Advised> advised = List.of(
                advised("none", source, "", Map.of()),
                advised("sqlverdict", source, run.file("apply.sql"), rewrites(run)),
                advised(".expert", source, expert(source, statements, ".expert"), Map.of()),
                advised(".expert -sample 100", source, expert(source, statements, ".expert -sample 100"), Map.of()));
        List<double[]> times = statements.stream()
                .map(statement -> fastest(statement, advised))
                .toList();
        Streams.forEachPair(
                statements.stream(),
                times.stream(),
                (statement, millis) -> System.out.printf(
                        "%-30s%s%n",
                        statement.name(),
                        DoubleStream.of(millis).mapToObj("%10.2f"::formatted).collect(joining())));
        for (Advised each : advised) {
            int index = advised.indexOf(each);
            System.out.printf(
                    "%-20s %6.2fx %8s %d slower%n",
                    each.advisor(),
                    Math.exp(times.stream()
                            .mapToDouble(millis -> Math.log(millis[0] / millis[index]))
                            .average()
                            .orElseThrow()),
                    FigureFormat.bytes(each.bytes() - advised.get(0).bytes()),
                    times.stream()
                            .filter(millis -> millis[index] > SLOWER * millis[0] + 0.2)
                            .count());
            each.database().close();
        }
    }

    private static Map<String, String> rewrites(Run run) {
        return ProposalFile.parse(run.file("proposal.sql")).stream()
                .filter(entry -> entry.statement() != null)
                .collect(Collectors.toMap(ProposalFile.Entry::statement, ProposalFile.Entry::sql));
    }

    /** Its indexes for each statement, each analysed as sqlverdict's are. */
    private static String expert(Path source, List<Statement> statements, String command)
            throws IOException, InterruptedException {
        Path input = Files.writeString(
                source.resolveSibling("expert.sql"),
                statements.stream()
                        .map(statement -> command + "\n" + statement.sql() + ";\n")
                        .collect(joining()));
        Process process = new ProcessBuilder(System.getProperty("sqlite3", "sqlite3"), "-readonly", source.toString())
                .redirectInput(input.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        List<String> lines = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        process.waitFor();
        List<String> indexes = lines.stream()
                .filter(line -> line.startsWith("CREATE INDEX"))
                .distinct()
                .toList();
        System.out.println(command + " advises:\n" + String.join("\n", indexes));
        return indexes.stream()
                .map(index -> index + "ANALYZE " + Lexer.code(index).get(2).text() + ";")
                .collect(joining());
    }

    private static Advised advised(String advisor, Path source, String script, Map<String, String> rewrites)
            throws IOException {
        Path copy = Files.copy(source, source.resolveSibling(advisor.hashCode() + ".sqlite"));
        SqliteConnection database = apply(copy, script);
        return new Advised(advisor, database, rewrites, Files.size(copy));
    }

    /** Without the samples that this build of SQLite gathers and most do not. */
    private static SqliteConnection apply(Path file, String script) {
        SqliteConnection database = SqliteConnection.disposable(file);
        ScriptSplitter.entries(script).forEach(entry -> database.execute(entry.sql()));
        database.execute("DROP TABLE IF EXISTS sqlite_stat4");
        database.reloadSchema();
        return database;
    }

    /** The advisors take turns, and a slow text is run less often. */
    private static double[] fastest(Statement statement, List<Advised> advised) {
        double[] best = new double[advised.size()];
        Arrays.fill(best, Double.POSITIVE_INFINITY);
        for (int round = 0; round < ROUNDS; round++) {
            for (int index = 0; index < best.length; index++) {
                if (round == 0 || round * best[index] < ENOUGH_MILLIS) {
                    Advised each = advised.get(index);
                    Stopwatch turn = Stopwatch.createStarted();
                    do {
                        long start = System.nanoTime();
                        each.database().execute(each.rewrites().getOrDefault(statement.name(), statement.sql()));
                        best[index] = Math.min(best[index], (System.nanoTime() - start) / 1e6);
                    } while (turn.elapsed().compareTo(TURN) < 0);
                }
            }
        }
        return best;
    }
}
