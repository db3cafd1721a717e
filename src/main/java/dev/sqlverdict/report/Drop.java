package dev.sqlverdict.report;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Quoting;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** An existing index that the workload does not need. It may serve other statements, so dropping it is left to a person. */
public record Drop(Change.DropIndex change, String reason) {
    /** The end of a script: the drops, or what undoes them, as comments. */
    public static String commentedOut(List<Drop> drops, Function<List<Change.Ddl>, String> script) {
        if (drops.isEmpty()) {
            return "";
        }
        return Streams.concat(
                        Stream.of("These indexes are not needed by the workload, which may not be all that uses them."),
                        drops.stream().map(drop -> drop.change().index().name() + ": " + drop.reason() + "."),
                        Stream.of("To act on that, uncomment what follows.", ""),
                        script.apply(drops.stream()
                                        .<Change.Ddl>map(Drop::change)
                                        .toList())
                                .lines())
                .map(line -> Quoting.comment(line).stripTrailing())
                .collect(joining("\n", "\n", "\n"));
    }
}
