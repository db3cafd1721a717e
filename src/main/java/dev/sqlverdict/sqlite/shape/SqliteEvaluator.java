package dev.sqlverdict.sqlite.shape;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.generate.bulk.ConditionEvaluator;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.catalog.Affinity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tests conditions on listed rows. */
record SqliteEvaluator(StatementRunner runner) implements ConditionEvaluator {
    private static final Duration LIMIT = Duration.ofSeconds(20);

    @Override
    public Optional<List<List<@Nullable String>>> rows(String query) {
        return runner.calculate(query, LIMIT);
    }

    @Override
    public Optional<Set<List<@Nullable String>>> passing(
            String condition, List<Column> columns, Collection<List<@Nullable String>> rows) {
        List<List<@Nullable String>> listed = List.copyOf(rows);
        String values = IntStream.range(0, listed.size())
                .mapToObj(row -> IntStream.range(0, columns.size())
                        .mapToObj(column -> Affinity.constant(
                                columns.get(column).type(), listed.get(row).get(column)))
                        .collect(joining(", ", "(" + row + ", ", ")")))
                .collect(joining(", "));
        List<String> typed = new ArrayList<>();
        for (Column column : columns) {
            String collation = Quoting.identifier(Objects.requireNonNullElse(column.collation(), "binary"));
            typed.add("CAST(column%d AS %s) COLLATE %s AS %s"
                    .formatted(typed.size() + 2, column.type().sql(), collation, Quoting.identifier(column.name())));
        }
        return listed.isEmpty()
                ? Optional.of(Set.of())
                : rows("SELECT \"#\" FROM (SELECT column1 AS \"#\", %s FROM (VALUES %s)) WHERE %s"
                                .formatted(String.join(", ", typed), values, condition))
                        .map(passed -> passed.stream()
                                .map(row -> listed.get(Integer.parseInt(requireNonNull(row.get(0)))))
                                .collect(toImmutableSet()));
    }
}
