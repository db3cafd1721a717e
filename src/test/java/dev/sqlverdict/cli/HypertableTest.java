package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The tables are laid out as TimescaleDB lays out a hypertable. The extension itself is not among the test server's. */
class HypertableTest {
    @AutoClose
    private static final TestDatabase database = TestDatabase.createWithTrustedCounters("""
            CREATE TABLE metrics (day int NOT NULL, device int NOT NULL, a int, b int);
            CREATE SCHEMA _timescaledb_internal;
            CREATE TABLE _timescaledb_internal._hyper_1_1_chunk (CHECK (day < 100)) INHERITS (metrics);
            CREATE TABLE _timescaledb_internal._hyper_1_2_chunk (CHECK (day >= 100)) INHERITS (metrics);
            INSERT INTO _timescaledb_internal._hyper_1_1_chunk SELECT g % 100, g % 5000, g, g FROM generate_series(1, 20000) g;
            INSERT INTO _timescaledb_internal._hyper_1_2_chunk SELECT 100 + g % 100, g % 5000, g, g FROM generate_series(1, 20000) g;
            CREATE INDEX busy ON metrics (a);
            CREATE INDEX chunk_1_busy ON _timescaledb_internal._hyper_1_1_chunk (a);
            CREATE INDEX chunk_2_busy ON _timescaledb_internal._hyper_1_2_chunk (a);
            CREATE INDEX idle ON metrics (b);
            CREATE INDEX chunk_1_idle ON _timescaledb_internal._hyper_1_1_chunk (b);
            CREATE TABLE logs (device int);
            CREATE TABLE logs_2025 () INHERITS (logs);
            INSERT INTO logs_2025 SELECT g % 5000 FROM generate_series(1, 30000) g;
            CREATE TABLE visits (day int, device int) PARTITION BY RANGE (day);
            CREATE TABLE visits_now PARTITION OF visits FOR VALUES FROM (0) TO (100);
            ANALYZE metrics, _timescaledb_internal._hyper_1_1_chunk, _timescaledb_internal._hyper_1_2_chunk, logs, logs_2025;
            SELECT b FROM ONLY _timescaledb_internal._hyper_1_2_chunk WHERE a = 1;
            """);

    @TempDir
    Path folder;

    @Test
    void aHypertableGetsOneIndexAndAPlainChildItsOwn() {
        Run run = Run.of(folder, "tune", "--db", database.url(), "--data", "shaped", """
                SELECT * FROM metrics WHERE device = 7;
                SELECT * FROM logs WHERE device = 7;
                """);

        assertThat(run.outcomes().values()).as(run.output()).containsOnly("improved");
        assertThat(run.file("apply.sql"))
                .containsPattern("CREATE INDEX IF NOT EXISTS \\w+ ON public.metrics \\(device\\) WITH"
                        + " \\(timescaledb.transaction_per_chunk\\);")
                .containsPattern("CREATE INDEX CONCURRENTLY IF NOT EXISTS \\w+ ON public.logs_2025")
                .doesNotContain("_hyper_");
        assertThat(run.file("undo.sql"))
                .contains("DROP INDEX IF EXISTS public.metrics_device")
                .doesNotContain("_hyper_");
    }

    @Test
    void changesAreJudgedOnAllChunksAndNeverMadeOnOne() {
        Run run = Run.of(folder, "verify", "--db", database.url(), "--data", "real", "--proposal", """
                CREATE INDEX ON _timescaledb_internal._hyper_1_2_chunk (device);
                CREATE INDEX ON visits_now (device);
                DROP INDEX _timescaledb_internal.chunk_1_idle;
                DROP INDEX busy;
                DROP INDEX idle;
                CREATE INDEX ON metrics (device) WITH (timescaledb.transaction_per_chunk, fillfactor = 80) WHERE a IS NOT NULL;
                """, """
                SELECT * FROM metrics WHERE device = 7 AND a IS NOT NULL;
                SELECT * FROM visits WHERE device = 7;
                """);

        assertThat(run.verdicts())
                .as(run.output())
                .containsExactly("refused", "refused", "refused", "refused", "accepted", "accepted");
        assertThat(run.file("apply.sql"))
                .contains(
                        "WITH (fillfactor = 80, timescaledb.transaction_per_chunk) WHERE a IS NOT NULL;",
                        "DROP INDEX IF EXISTS public.idle;")
                .doesNotContain("_hyper_");
        assertThat(run.file("undo.sql"))
                .contains("idle ON public.metrics (b) WITH (timescaledb.transaction_per_chunk)");
    }
}
