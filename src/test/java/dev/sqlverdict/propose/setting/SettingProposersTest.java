package dev.sqlverdict.propose.setting;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.postgres.access.PostgresDiagnostics;
import dev.sqlverdict.postgres.access.PostgresIndexKinds;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.workload.Statement;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingProposersTest {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    private static TestDatabase database;
    private static Session owner;
    private static PostgresRunner runner;
    private static SettingProposer settings;
    private static StatisticsProposer statistics;

    @BeforeAll
    static void load() {
        database = TestDatabase.create("""
                CREATE TABLE places AS
                SELECT g AS id, g % 100 AS city, g % 100 AS postcode, g % 7 AS weekday, md5(g::text) AS name FROM generate_series(1, 120000) g;
                CREATE TABLE jobs WITH (autovacuum_enabled = off) AS SELECT g AS id, 'done' AS state FROM generate_series(1, 5000) g;
                ANALYZE places, jobs;
                UPDATE jobs SET state = 'failed' WHERE id <= 1000;
                """);
        owner = database.logins().owner().open();
        runner = new PostgresRunner(database.logins().runner());
        database.execute("ALTER DATABASE " + database.name() + " SET work_mem = '1MB'");
        settings = new SettingProposer(new PostgresDiagnostics(runner));
        statistics = new StatisticsProposer(new PostgresDiagnostics(runner), new PostgresIndexKinds(owner));
    }

    @AfterAll
    static void drop() {
        runner.close();
        owner.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM places ORDER BY name",
                "SELECT * FROM places ORDER BY name LIMIT 20000",
                "SELECT count(*) FROM places a JOIN places b USING (name)",
                "SELECT name, count(*) FROM places GROUP BY name",
                "WITH p AS MATERIALIZED (SELECT * FROM places) SELECT count(*) FROM p UNION ALL SELECT max(id) FROM p"
            })
    void climbsToTheMemoryThatEndsASpill(String sql) {
        TuningSubject subject = measured(sql);
        List<Integer> spills = settings.propose(subject).stream()
                .map(proposal -> runner.profile(
                                subject.statement().calls(proposal).get(0), LIMIT)
                        .spills())
                .toList();

        assertThat(subject.profiles().get(0).spills()).isPositive();
        assertThat(spills).hasSizeBetween(1, 4).endsWith(0);
    }

    @Test
    void rulesOutNestedLoopsOnlyWhereOneRestsOnAWrongCount() {
        String sql =
                "SELECT count(*) FROM jobs a JOIN jobs b ON b.id = a.id + 1 WHERE a.state = '%1$s' AND b.state = '%1$s'";

        assertThat(settings.propose(measured(sql.formatted("failed"))))
                .containsExactly(Proposal.of(new Change.Setting("q", "enable_nestloop", "off")));
        assertThat(settings.propose(measured(sql.formatted("done")))).isEmpty();
    }

    @Test
    void leavesSettingsAloneWithoutASpillOrCompiling() {
        assertThat(settings.propose(measured("SELECT * FROM places ORDER BY name LIMIT 5")))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"100, 40, true", "10000000, 40, false"})
    void turnsCompilingOffWhereItOutweighsTheWork(long blocks, double compileMillis, boolean proposed) {
        TuningSubject subject = measured("SELECT count(*) FROM jobs");
        RunProfile profile = new RunProfile(subject.profiles().get(0).plan(), blocks, 0, 0, compileMillis);

        assertThat(settings.propose(new TuningSubject(subject.statement(), List.of(profile), subject.catalog())))
                .isEqualTo(proposed ? List.of(Proposal.of(new Change.Setting("q", "jit", "off"))) : List.of());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM places JOIN jobs USING (id) WHERE city = 5 AND postcode = 5",
                "SELECT * FROM places JOIN jobs USING (id) WHERE id % 2 + weekday * 0 = 1",
                "SELECT city, postcode, count(*) FROM places GROUP BY city, postcode"
            })
    void proposesStatisticsThatMendTheEstimate(String sql) {
        List<Proposal> proposals = statistics.propose(measured(sql));
        assertThat(proposals).hasSize(1);
        Change.AddStatistics added =
                proposals.get(0).all(Change.AddStatistics.class).get(0);

        owner.execute(added.sql() + "; ANALYZE places");
        try {
            assertThat(statistics.propose(measured(sql))).isEmpty();
        } finally {
            owner.execute("DROP STATISTICS " + added.name().sql());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM places JOIN jobs USING (id) WHERE city = 5 AND weekday = 5",
                "SELECT * FROM places WHERE city > 5 AND weekday > 1 LIMIT 1",
                "SELECT * FROM places LIMIT 1"
            })
    void findsNoFaultWithGoodEstimatesOrAScanThatStopsEarly(String sql) {
        assertThat(statistics.propose(measured(sql))).isEmpty();
        assertThat(statistics.remarks(measured(sql))).isEmpty();
    }

    @Test
    void callsStatisticsStaleWhenOneColumnIsFarOut() {
        TuningSubject subject = measured("SELECT * FROM jobs WHERE state = 'failed'");

        assertThat(statistics.propose(subject)).isEmpty();
        assertThat(statistics.remarks(subject))
                .singleElement()
                .asString()
                .contains("stale", "by state", "ANALYZE public.jobs");
    }

    private static TuningSubject measured(String sql) {
        return new TuningSubject(
                Statement.of("q", sql), List.of(runner.profile(Call.of(sql), LIMIT)), CatalogReader.read(owner));
    }
}
