package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.server.ConfiguredServer;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A standby counts no writes and none of the primary's scans, which is not the same as there being none. */
class ReplicaCountersTest {
    private static final String PROPOSAL = """
            CREATE INDEX ON jobs (owner);
            CREATE INDEX ON jobs (batch);
            DROP INDEX jobs_note;
            """;
    private static final String QUERIES = """
            -- name: rare
            SELECT note FROM jobs WHERE owner = 7;
            -- name: frequent
            -- weight: 1000000
            SELECT note FROM jobs WHERE batch = 7;
            """;

    @Test
    void onlyAnIndexThatWouldPayOnABusyTableIsAcceptedAndNoneIsDropped(@TempDir Path folder) throws IOException {
        try (ConfiguredServer primary =
                new ConfiguredServer(TestDatabase.MAJOR, "wal_level = replica\nmax_wal_senders = 2\n")) {
            try (Session session = primary.login("postgres").open()) {
                session.execute("""
                        CREATE TABLE jobs AS SELECT g % 5000 AS owner, g % 4999 AS batch, g AS note FROM generate_series(1, 40000) g;
                        CREATE INDEX jobs_note ON jobs (note);
                        ANALYZE jobs""");
                session.execute("CHECKPOINT");
            }
            try (ConfiguredServer standby = new ConfiguredServer(TestDatabase.MAJOR, primary)) {
                Run run = Run.of(
                        folder,
                        "verify",
                        "--db",
                        standby.url("postgres"),
                        "--data",
                        "real",
                        "--proposal",
                        PROPOSAL,
                        QUERIES);

                assertThat(run.verdicts()).as(run.output()).containsExactly("inconclusive", "accepted", "refused");
                assertThat(run.output()).contains("does not count writes", "the primary does not use it");
                assertThat(run.file("apply.sql")).contains("(batch)").doesNotContain("(owner)", "jobs_note");
            }
        }
    }
}
