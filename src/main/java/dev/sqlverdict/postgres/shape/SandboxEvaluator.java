package dev.sqlverdict.postgres.shape;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.generate.PlainValues;
import dev.sqlverdict.generate.bulk.ConditionEvaluator;
import dev.sqlverdict.sql.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions on listed rows in the sandbox, as the unprivileged runner. */
record SandboxEvaluator(StatementRunner runner) implements ConditionEvaluator {
    private static final Duration LIMIT = Duration.ofSeconds(20);

    @Override
    public Optional<List<List<@Nullable String>>> rows(String query) {
        return runner.calculate(query, LIMIT);
    }

    @Override
    public Optional<Set<List<@Nullable String>>> passing(
            String condition, List<Column> columns, Collection<List<@Nullable String>> rows) {
        List<List<@Nullable String>> listed = List.copyOf(rows);
        List<String> casts = new ArrayList<>();
        List<String> arrays = new ArrayList<>();
        List<String> names = new ArrayList<>();
        for (Column column : columns) {
            int index = names.size();
            names.add("value" + index);
            casts.add("CAST(value%d AS %s) AS %s"
                    .formatted(index, column.type().sql(), Quoting.identifier(column.name())));
            arrays.add(Quoting.literal(PlainValues.array(
                            Lists.transform(listed, row -> requireNonNullElse(row.get(index), PlainValues.NULL))))
                    + "::text[]");
        }
        return rows("""
                SELECT string_agg("#"::text, ',') FROM (
                    SELECT %s, "#" FROM unnest(%s) WITH ORDINALITY AS given (%s, "#") OFFSET 0) AS typed
                WHERE %s
                """.formatted(
                        String.join(", ", casts), String.join(", ", arrays), String.join(", ", names), condition))
                .map(result -> Splitter.on(',')
                        .omitEmptyStrings()
                        .splitToStream(Strings.nullToEmpty(result.get(0).get(0)))
                        .map(number -> listed.get(Integer.parseInt(number) - 1))
                        .collect(toImmutableSet()));
    }
}
