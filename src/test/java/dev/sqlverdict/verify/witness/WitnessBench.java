package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Comparison;
import dev.sqlverdict.evidence.Witness;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.scratch.PostgresScratch;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.verify.result.ResultComparer;
import java.nio.file.Path;
import java.util.List;

/** An empty database of some schema, with a witness search on it. */
public final class WitnessBench implements AutoCloseable {
    private final TestDatabase database;
    private final Catalog catalog;
    private final PostgresScratch scratch;

    public WitnessBench(String schema) {
        database = TestDatabase.create(schema);
        try (Session session = database.logins().owner().open()) {
            catalog = CatalogReader.read(session);
        }
        scratch = new PostgresScratch(database.logins(), catalog);
    }

    public Comparison compare(Call original, Call rewritten, long seed) {
        return new WitnessSearch(scratch, catalog, seed).compare(original, rewritten);
    }

    /** Runs the witness's statements one by one on the emptied tables, and then compares the two calls there. */
    Comparison replay(Witness witness, String original, String rewritten, Path folder) {
        scratch.reset();
        try (Session owner = database.logins().owner().open()) {
            witness.inserts().forEach(owner::execute);
            Call call = new Call(original, witness.values(), List.of());
            try {
                return new ResultComparer(folder).compare(scratch.runner(), call, call.withSql(rewritten), Trial.LIMIT);
            } catch (StatementFailure failure) {
                assertThat(failure).hasMessage(witness.rewritten().error());
                return Comparison.different(failure.getMessage());
            } finally {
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
