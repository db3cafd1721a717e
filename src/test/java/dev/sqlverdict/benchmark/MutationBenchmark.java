package dev.sqlverdict.benchmark;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.evidence.Witness;
import dev.sqlverdict.sql.ScriptSplitter;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.verify.witness.WitnessBench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Measures how many mutants of some queries the witness search tells from their originals.
 *
 * <p>Arguments: SCHEMA.sql MUTANTS_PER_QUERY QUERIES.sql...
 */
public final class MutationBenchmark {
    private final WitnessBench bench;
    private final Map<String, List<Boolean>> caught = new TreeMap<>();
    private final List<Long> milliseconds = new ArrayList<>();

    private MutationBenchmark(WitnessBench bench) {
        this.bench = bench;
    }

    public static void main(String[] arguments) throws IOException {
        String schema = ScriptSplitter.entries(Files.readString(Path.of(arguments[0]))).stream()
                .map(ScriptSplitter.Entry::sql)
                .filter(sql -> Phrase.of(sql).token(0).isAny("create", "alter"))
                .collect(joining(";\n"));
        try (WitnessBench bench = new WitnessBench(schema)) {
            MutationBenchmark benchmark = new MutationBenchmark(bench);
            for (String file : Arrays.asList(arguments).subList(2, arguments.length)) {
                for (ScriptSplitter.Entry query : ScriptSplitter.entries(Files.readString(Path.of(file)))) {
                    String name = query.directives("name").stream()
                            .map(ScriptSplitter.Directive::value)
                            .findFirst()
                            .orElse(Path.of(file).getFileName().toString());
                    benchmark.measure(name, query.sql(), Integer.parseInt(arguments[1]));
                }
            }
            benchmark.report();
        }
    }

    private void measure(String name, String sql, int count) {
        List<Mutant> mutants = Mutant.of(sql);
        Collections.shuffle(mutants, new Random(name.hashCode()));
        for (Mutant mutant : Iterables.limit(mutants, count)) {
            Stopwatch clock = Stopwatch.createStarted();
            ResultComparison comparison = bench.compare(Call.of(sql), Call.of(mutant.sql()), 1);
            Witness witness = comparison.witness();
            if (witness != null
                    && witness.inserts().isEmpty()
                    && witness.rewritten().error() != null) {
                continue; // It is not valid SQL.
            }
            milliseconds.add(clock.elapsed().toMillis());
            Stream.of(mutant.kind(), "all")
                    .forEach(kind -> caught.computeIfAbsent(kind, unused -> new ArrayList<>())
                            .add(witness != null));
            if (witness == null) {
                System.out.printf("%s: %s: %s (%s)%n", name, mutant.change(), comparison.detail(), clock);
            }
        }
    }

    private void report() {
        caught.forEach((kind, outcomes) -> System.out.printf(
                "%s: %d of %d caught%n", kind, Collections.frequency(outcomes, true), outcomes.size()));
        Collections.sort(milliseconds);
        System.out.printf("median %d ms a mutant%n", milliseconds.get(milliseconds.size() / 2));
    }
}
