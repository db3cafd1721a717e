package dev.sqlverdict.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMultiset;
import dev.sqlverdict.app.BuiltInWorkload;
import dev.sqlverdict.app.Demo;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Token;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.workload.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Has 500 proposals that change nothing real judged while other processes load every core. None may be accepted. */
public final class NoOpBenchmark {
    private static final int RESPELLINGS = 400;
    private static final int IGNORED_INDEXES = 100;

    private NoOpBenchmark() {}

    public static void main(String[] arguments) throws IOException {
        List<Statement> statements = Demo.workload().statements();
        StringBuilder queries = new StringBuilder();
        StringBuilder proposal = new StringBuilder();
        Random random = new Random(1);
        for (int number = 0; number < RESPELLINGS; number++) {
            String sql = statements.get(number % statements.size()).sql();
            queries.append("-- name: q" + number + "\n" + sql + ";\n");
            proposal.append("-- name: q" + number + "\n" + respelled(sql, random) + ";\n");
        }
        for (int number = 0; number < IGNORED_INDEXES; number++) {
            proposal.append("CREATE INDEX ON customers ((length(full_name) + " + number + "));\n");
        }

        List<Process> load = new ArrayList<>();
        try {
            for (int core = 0; core < Runtime.getRuntime().availableProcessors(); core++) {
                // Bursts distort a comparison more than a steady load does.
                load.add(new ProcessBuilder(
                                "sh",
                                "-c",
                                "while timeout 0.3 sh -c 'while :; do :; done'; sleep 0.1" + core + "; do :; done")
                        .start());
            }
            Run run = Run.of(
                    Files.createTempDirectory("benchmark"),
                    "verify",
                    "--db",
                    BuiltInWorkload.SHOP.script(BuiltInWorkload.Size.SMALL),
                    "--data",
                    "real",
                    "--proposal",
                    proposal.toString(),
                    queries.toString());
            System.out.println(ImmutableMultiset.copyOf(run.verdicts()));
            System.out.println("by the clock alone, 1.3x or more: "
                    + run.report().findValues("trials").stream()
                            .flatMap(JsonNode::valueStream)
                            .filter(trial -> trial.at("/before/ms").asDouble()
                                    >= 1.3 * trial.at("/after/ms").asDouble())
                            .count());
        } finally {
            load.forEach(Process::destroy);
        }
    }

    private static String respelled(String sql, Random random) {
        return Lexer.replace(
                sql,
                token -> token.kind() != Token.Kind.WORD
                        ? token.text()
                        : (random.nextBoolean() ? Ascii.toUpperCase(token.text()) : Ascii.toLowerCase(token.text()))
                                + " ".repeat(random.nextInt(3)));
    }
}
