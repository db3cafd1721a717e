package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.SessionTime;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.evidence.Witness;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.scratch.PostgresScratch;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.verify.result.ResultComparer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An empty database of some schema, with a witness search on it. */
public final class WitnessBench implements AutoCloseable {
    /** Fixed, so that a seed gives the same databases on any day. */
    private static final Instant MOMENT = Instant.parse("2026-01-14T10:00:00Z");

    private static final Pattern CLOCK = Pattern.compile("-- Write TIMESTAMPTZ '(.*?)'");

    private final TestDatabase database;
    private final Catalog catalog;
    private final PostgresScratch scratch;

    public WitnessBench(String schema) {
        database = TestDatabase.create(schema);
        try (Session session = database.logins().owner().open()) {
            catalog = CatalogReader.read(session);
        }
        scratch = new PostgresScratch(database.logins(), catalog, MOMENT, false);
    }

    public ResultComparison compare(Call original, Call rewritten, long seed) {
        return new WitnessSearch(scratch, catalog, seed).compare(original, rewritten);
    }

    /** Runs the witness's statements one by one on the emptied tables, and then compares the two calls there, at the time that it names. */
    ResultComparison replay(Witness witness, String original, String rewritten, Path folder) {
        scratch.reset();
        try (Session owner = database.logins().owner().open()) {
            witness.inserts().forEach(owner::execute);
            Matcher clock = CLOCK.matcher(String.join("\n", witness.inserts()));
            scratch.setTime(new SessionTime(
                    clock.find()
                            ? OffsetDateTime.parse(clock.group(1)).toInstant()
                            : scratch.sandboxTime().moment(),
                    owner.text("SHOW TimeZone")));
            Call call = new Call(original, witness.values(), List.of());
            try {
                return new ResultComparer(folder)
                        .compare(scratch.runner(), call, call.withSql(rewritten), PairRunner.LIMIT);
            } catch (StatementFailure failure) {
                assertThat(failure).hasMessage(witness.rewritten().error());
                return ResultComparison.different(failure.getMessage());
            } finally {
                scratch.setTime(scratch.sandboxTime());
                owner.execute(catalog.tables().values().stream()
                        .filter(table -> table.definition() == null)
                        .map(table -> table.name().sql())
                        .collect(joining(", ", "TRUNCATE ", "")));
            }
        }
    }

    @Override
    public void close() {
        scratch.close();
        database.close();
    }
}
