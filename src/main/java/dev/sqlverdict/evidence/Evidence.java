package dev.sqlverdict.evidence;

import com.google.common.collect.Maps;
import dev.sqlverdict.proposal.Change;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that was found out about one proposal. Gathering stops once the verdict is certain, so later parts may be empty.
 *
 * @param refusal why the guard did not allow it
 * @param error what the database raised
 * @param shortage what the sandbox ran out of, such as disk space
 * @param unused the new indexes that no statement read
 * @param trials each call whose text, settings or plan the proposal changes
 * @param witnesses by statement, what the search on generated databases found
 * @param writes what each new index costs the writes to its table
 * @param needsGain false for a proposal that only drops indexes
 */
public record Evidence(
        @Nullable String refusal,
        @Nullable String error,
        @Nullable String shortage,
        Map<Change.Ddl, Build> builds,
        List<Change.AddIndex> unused,
        List<Trial> trials,
        Map<String, Comparison> witnesses,
        Map<Change.AddIndex, WriteBalance> writes,
        boolean needsGain) {
    /** Of a proposal without DDL or rewrite, which must show a gain. */
    public static Evidence of(List<Trial> trials) {
        return new Evidence(null, null, null, Map.of(), List.of(), trials, Map.of(), Map.of(), true);
    }

    public static Evidence refused(String reason) {
        return new Evidence(reason, null, null, Map.of(), List.of(), List.of(), Map.of(), Map.of(), true);
    }

    public static Evidence failed(String error) {
        return new Evidence(null, error, null, Map.of(), List.of(), List.of(), Map.of(), Map.of(), true);
    }

    public static Evidence cutShort(String shortage) {
        return new Evidence(null, null, shortage, Map.of(), List.of(), List.of(), Map.of(), Map.of(), true);
    }

    /** The part that concerns one statement. */
    public Evidence about(String statement) {
        return new Evidence(
                refusal,
                error,
                shortage,
                builds,
                List.of(),
                trials.stream()
                        .filter(trial -> trial.statement().equals(statement))
                        .toList(),
                Maps.filterKeys(witnesses, statement::equals),
                Map.of(),
                needsGain);
    }

    /** Those on the data first, then those on generated databases. */
    public Stream<Comparison> comparisons() {
        return Stream.concat(
                trials.stream().map(Trial::comparison).filter(Objects::nonNull), witnesses.values().stream());
    }

    public Optional<Witness> witness() {
        return comparisons().map(Comparison::witness).filter(Objects::nonNull).findFirst();
    }
}
