package dev.sqlverdict.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Stopwatch;
import com.google.common.collect.Streams;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.TextFile;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.workload.QueryFile;
import dev.sqlverdict.workload.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Tunes a workload, and scores the advice beside other advisors' in one run.
 *
 * <p>Arguments: a folder with {@code queries.sql} and {@code peers/*.sql}; a scratch database's URL, which is filled from the
 * folder's {@code setup.sql} if it is empty; then any options of {@code tune}.
 */
public final class AdviceBenchmark {
    private AdviceBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of(arguments[0]);
        String url = arguments[1];
        Path queries = folder.resolve("queries.sql");
        try (Session session = DatabaseAddress.parse(url, System.getenv()).open()) {
            if (session.text("SELECT count(*) FROM pg_stat_user_tables").equals("0")) {
                Stopwatch load = Stopwatch.createStarted();
                ScriptSplitter.entries(TextFile.read(folder.resolve("setup.sql")))
                        .forEach(entry -> session.execute(entry.sql()));
                System.out.println("loading setup.sql: " + load);
            }
            Stopwatch tuning = Stopwatch.createStarted();
            Run run = Run.of(
                    Files.createTempDirectory("benchmark"),
                    Stream.concat(
                                    Stream.of(
                                            "tune",
                                            "--db",
                                            url,
                                            "--data",
                                            System.getProperty("rung", "real"),
                                            queries.toString()),
                                    Arrays.stream(arguments).skip(2))
                            .toArray(String[]::new));
            System.out.println(run.output() + "tuning: " + tuning);

            List<Statement> statements = QueryFile.parse(TextFile.read(queries)).statements();
            Stopwatch plain = Stopwatch.createStarted();
            Scorer scorer = new Scorer(session, statements);
            if (Boolean.getBoolean("plain")) {
                tryPlainly(run.report(), scorer, plain);
            }
            Map<String, String> advice = new LinkedHashMap<>(Map.of("sqlverdict", run.file("proposal.sql")));
            try (Stream<Path> peers = Files.list(folder.resolve("peers"))) {
                Stream.concat(
                                peers.sorted(),
                                Stream.of(folder.resolve("reference.sql")).filter(Files::exists))
                        .forEach(file -> advice.put(file.getFileName().toString(), TextFile.read(file)));
            }
            advice.forEach((name, proposal) -> {
                Scorer.Score score = scorer.score(proposal);
                System.out.printf(
                        "%-20s %6.2fx %8s %d slower%n",
                        name, score.speedUp(), FigureFormat.bytes(score.bytes()), score.slower());
            });
        }
    }

    /** The clock has run since the baselines, which the plain method needs too. */
    private static void tryPlainly(JsonNode report, Scorer scorer, Stopwatch clock) {
        int candidates = 0;
        for (JsonNode query : report.path("queries")) {
            for (JsonNode attempt : query.path("attempts")) {
                scorer.tryPlainly(
                        query.path("sql").asText(),
                        Streams.concat(
                                        attempt.path("on_top_of").valueStream(),
                                        attempt.path("changes").valueStream())
                                .map(change -> change.path("sql").asText())
                                .toList());
                candidates++;
            }
        }
        System.out.println("the plain method on the same " + candidates + " candidates: " + clock);
    }
}
