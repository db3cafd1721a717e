package dev.sqlverdict.postgres.parameter;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.parameter.MarkedPlan.Mention;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Quoting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the short queries that look at the data, so that each gives the same rows every time. */
final class Sampler {
    private static final Duration LIMIT = Duration.ofSeconds(3);
    private static final double SAMPLED_BYTES = 200 * 8192;
    private static final int SAMPLED_ROWS = 1000;
    private static final List<Change.Setting> IN_ORDER = List.of(
            new Change.Setting("", "max_parallel_workers_per_gather", "0"),
            new Change.Setting("", "synchronize_seqscans", "off"),
            new Change.Setting("", "jit", "off"));

    private final Runner runner;

    Sampler(Runner runner) {
        this.runner = runner;
    }

    /** A FROM item with some of the table's rows that pass the conditions, from all over it and in no order. */
    String sample(Mention mention, List<String> conditions) {
        String alias = Quoting.identifier(mention.alias());
        double percent =
                Math.min(100, 100 * SAMPLED_BYTES / Math.max(1, mention.table().bytes()));
        return "(SELECT * FROM " + whole(mention) + " TABLESAMPLE SYSTEM (" + percent + ") REPEATABLE (0)"
                + where(conditions) + " ORDER BY hashtext(" + alias + ".ctid::text) LIMIT " + SAMPLED_ROWS + ") "
                + alias;
    }

    static String whole(Mention mention) {
        return mention.table().name().sql() + " " + Quoting.identifier(mention.alias());
    }

    static String where(List<String> conditions) {
        return conditions.isEmpty() ? "" : conditions.stream().collect(joining(") AND (", " WHERE (", ")"));
    }

    Optional<String> first(String query) {
        return rows(query, LIMIT).stream().findFirst().map(row -> row.get(0));
    }

    List<List<@Nullable String>> rows(String query) {
        return rows(query, LIMIT);
    }

    /** None if the query fails or takes too long: not all that a plan prints is SQL, and there are simpler ways to ask. */
    List<List<@Nullable String>> rows(String query, Duration limit) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try {
            runner.rows(new Call(query, Map.of(), IN_ORDER), limit, rows::add);
            return rows;
        } catch (StatementFailure unsuitable) {

            return List.of();
        }
    }
}
