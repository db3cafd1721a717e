package dev.sqlverdict.propose.rewrite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.verify.result.ResultComparer;
import dev.sqlverdict.workload.Statement;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A database with the fixtures' schema, on which two queries can be compared. */
final class Playground implements AutoCloseable {
    static final String SCHEMA = Resource.text(Playground.class, "schema.sql");
    private static final Duration LIMIT = Duration.ofSeconds(20);

    private final TestDatabase database;
    private final Session owner;
    final Catalog catalog;
    final PostgresRunner runner;
    private final ResultComparer comparer = new ResultComparer(Path.of("target"));

    Playground() {
        this("");
    }

    /** The catalog's statistics are those that the SQL leaves. */
    Playground(String rowsSql) {
        this("UTC", rowsSql);
    }

    Playground(String timeZone, String rowsSql) {
        database = TestDatabase.create(SCHEMA + rowsSql);
        Login login = () -> {
            Session session = database.logins().owner().open();
            session.execute("SET TimeZone = " + Quoting.literal(timeZone));
            return session;
        };
        owner = login.open();
        catalog = CatalogReader.read(owner);
        runner = new PostgresRunner(login);
    }

    /** One seed gives the same rows every time. */
    void fill(int seed) {
        owner.execute("SELECT setseed(" + (seed / (double) (1L << 31)) + ")");
        owner.execute(Resource.text(Playground.class, "random-rows.sql"));
    }

    List<Change.Rewrite> rewrites(String sql, RunProfile... profiles) {
        return new RewriteProposer()
                .propose(new TuningSubject(Statement.of("query", sql), List.of(profiles), catalog)).stream()
                        .map(proposal -> proposal.rewrite("query").orElseThrow())
                        .toList();
    }

    RunProfile profile(String sql) {
        return runner.profile(Call.of(sql), LIMIT);
    }

    /** Compares names, types, rows and their order. */
    void assertSame(Call original, String rewritten) {
        ResultComparison comparison = comparer.compare(runner, original, original.withSql(rewritten), LIMIT);
        assertThat(comparison.outcome())
                .as("%s%n%s%n%n%s", comparison.detail(), original, rewritten)
                .isEqualTo(ResultComparison.Outcome.SAME);
    }

    @Override
    public void close() {
        runner.close();
        owner.close();
        database.close();
    }
}
