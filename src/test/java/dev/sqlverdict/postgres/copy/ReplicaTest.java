package dev.sqlverdict.postgres.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.PostgresSource;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.server.ConfiguredServer;
import dev.sqlverdict.postgres.server.ServerProvider;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ReplicaTest {
    @TempDir
    Path folder;

    @Test
    @Timeout(120)
    void aRecoveryConflictNamesARemedyThatWorks() throws IOException {
        try (ConfiguredServer primary = new ConfiguredServer(
                        TestDatabase.MAJOR,
                        "wal_level = replica\nmax_wal_senders = 2\nmax_standby_streaming_delay = 0\n");
                Session writer = primary.login("postgres").open()) {
            writer.execute(
                    "CREATE TABLE t AS SELECT repeat('x', 100000) AS a FROM generate_series(1, 20); CREATE TABLE other AS SELECT 1 AS b");
            writer.execute("CHECKPOINT");
            try (ConfiguredServer replica = new ConfiguredServer(TestDatabase.MAJOR, primary);
                    Session reader = replica.login("postgres").open()) {
                Runnable vacuum = () -> {
                    writer.execute("UPDATE other SET b = b + 1");
                    writer.execute("VACUUM other");
                };
                assertThatThrownBy(() -> copy(replica, () -> {
                            vacuum.run();
                            awaitReplay(writer, reader);
                        }))
                        .hasMessageContainingAll("hot_standby_feedback", "pg_wal_replay_pause()");

                // The replica ends an idle transaction's connection, and the driver's COPY does not pass on why.
                try (SourceTransaction idle =
                                new SourceTransaction(replica.login("postgres").open());
                        Session sandbox = primary.login("postgres").open()) {
                    idle.begin();
                    vacuum.run();
                    awaitReplay(writer, reader);
                    assertThatThrownBy(() -> idle.pipe("COPY t TO STDOUT", sandbox, "COPY t FROM STDIN", bytes -> {}))
                            .isInstanceOfSatisfying(
                                    StatementFailure.class,
                                    failure -> assertThat(ReadOnlyAccess.explain(failure))
                                            .contains("hot_standby_feedback"));
                }

                reader.execute("SELECT pg_wal_replay_pause()");
                assertThat(copy(replica, vacuum)).isEqualTo(20);
            }
        }
    }

    /** Gives the number of rows that were copied. */
    private double copy(ConfiguredServer replica, Runnable duringTheCopy) {
        AtomicBoolean done = new AtomicBoolean();
        Progress progress = (step, count, total, detail) -> {
            if (step.equals("Copying rows") && !done.getAndSet(true)) {
                duringTheCopy.run();
            }
        };
        try (PostgresSource source = PostgresSource.at(
                        "replica", replica.login("postgres"), ServerProvider.local(null, TestDatabase.HOME.cache()));
                Sandbox copy = source.copy(
                        new SandboxRequest(List.of("TABLE t"), new SandboxContents.Real(1), folder, null, List.of()),
                        progress)) {
            return copy.catalog().resolve(null, "t").orElseThrow().rows();
        }
    }

    private static void awaitReplay(Session primary, Session replica) {
        // A commit flushes the log, and so sends it.
        primary.execute("INSERT INTO other VALUES (0)");
        String position = primary.text("SELECT pg_current_wal_flush_lsn()");
        while (!replayed(replica, position)) {
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
        }
    }

    private static boolean replayed(Session replica, String position) {
        try {
            return replica.text("SELECT (pg_last_wal_replay_lsn() >= ?::pg_lsn)::text", position)
                    .equals("true");
        } catch (StatementFailure failure) {
            // This short read can meet the conflict too, which must not pass for the copy's error.
            assertThat(failure.sqlState()).isEqualTo("40001");
            return false;
        }
    }
}
