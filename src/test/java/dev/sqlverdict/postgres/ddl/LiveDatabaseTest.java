package dev.sqlverdict.postgres.ddl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.postgres.PostgresSource;
import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.postgres.server.PgBouncer;
import dev.sqlverdict.postgres.server.ServerProvider;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.testing.Shell;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts of a real copy, run by the tables' owner on a source that has poolers, time-outs and later changes. */
class LiveDatabaseTest {
    private static final String SCHEMA = """
            SELECT string_agg(line, E'\\n' ORDER BY line) FROM (
                SELECT concat_ws(' ', pg_get_indexdef(oid), indisvalid, indisclustered, reltablespace, obj_description(oid),
                                 (SELECT max(attstattarget) FROM pg_attribute WHERE attrelid = oid))
                FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = 'app.t'::regclass
                UNION ALL SELECT pg_get_statisticsobjdef(oid) FROM pg_statistic_ext
                UNION ALL SELECT pg_get_viewdef('app.v') UNION ALL SELECT pg_get_functiondef('app.f(text)'::regprocedure)
            ) objects (line)
            """;
    private static final String SESSION = """
            SELECT pg_backend_pid(), (SELECT count(*) FROM pg_prepared_statements), (SELECT count(*) FROM pg_cursors),
                   string_agg(name || '=' || setting, ' ' ORDER BY name) FROM pg_settings WHERE name NOT LIKE 'plpgsql.%';
            """;
    private static final String OWNER = "live owner";
    private static final String ROUTINE =
            "CREATE OR REPLACE FUNCTION app.f(x text) RETURNS bigint LANGUAGE sql STABLE AS $$ SELECT count(%s) FROM app.t WHERE NOW() > current_timestamp(3) $$";

    private static TestDatabase database;
    private static String url;
    private static String before;
    private static String apply;
    private static String undo;

    @BeforeAll
    static void judge(@TempDir Path folder) {
        database = TestDatabase.create(Math.max(17, TestDatabase.MAJOR), "");
        url = database.createRole(OWNER);
        Shell.psql(database.url(), """
                \\set ON_ERROR_STOP on
                SET allow_in_place_tablespaces = on;
                CREATE TABLESPACE live_space OWNER "live owner" LOCATION '';
                CREATE SCHEMA app AUTHORIZATION "live owner";
                REVOKE TEMP ON DATABASE :DBNAME FROM PUBLIC;
                ALTER DATABASE :DBNAME SET search_path = app, public;
                SET ROLE "live owner";
                CREATE TABLE app.t AS SELECT 1 AS a, 2 AS b, 'x'::varchar(9) AS c;
                CREATE FUNCTION app.slow(int) RETURNS int IMMUTABLE LANGUAGE plpgsql AS
                    'BEGIN PERFORM pg_sleep(coalesce(current_setting(''test.sleep'', true), ''0'')::float); RETURN $1; END';
                CREATE INDEX old ON app.t ((a + b)) TABLESPACE live_space;
                COMMENT ON INDEX app.old IS 'It''s ü';
                ALTER TABLE app.t CLUSTER ON old;
                ALTER INDEX app.old ALTER 1 SET STATISTICS 500;
                CREATE VIEW app.v AS SELECT a, current_timestamp(3) AS moment FROM app.t;
                """ + ROUTINE.formatted("*"));
        before = database.text(SCHEMA);
        try (PostgresSource source = PostgresSource.at(
                DatabaseAddress.parse(url, Map.of()), ServerProvider.local(null, TestDatabase.HOME.cache()))) {
            Sandbox sandbox = source.copy(
                    new SandboxRequest(
                            List.of("SELECT f(c), slow(a) FROM v JOIN t USING (a)"),
                            new SandboxContents.Real(1),
                            folder,
                            null,
                            List.of()),
                    Progress.SILENT);
            List<Change.Ddl> changes = Stream.of(
                            "CREATE INDEX fresh ON t (slow(a), lower(c)) WHERE b IS NOT NULL",
                            "CREATE STATISTICS pair ON a, b FROM t",
                            "DROP INDEX old",
                            "CREATE OR REPLACE VIEW v AS SELECT a, current_timestamp(3) AS moment FROM t WHERE true",
                            ROUTINE.formatted("1"))
                    .map(sql -> (Change.Ddl) sandbox.guard().read(sql, null))
                    .toList();
            apply = sandbox.deployment().apply(changes);
            undo = sandbox.deployment().undo(changes);
            sandbox.close();
        }
    }

    @AfterEach
    void theSourceIsAsItWas() {
        database.execute("ALTER ROLE \"live owner\" RESET ALL");
        assertThat(database.text(SCHEMA)).isEqualTo(before);
    }

    @AfterAll
    static void close() {
        Shell.psql(database.url(), "DROP SCHEMA app CASCADE; DROP TABLESPACE live_space;");
        database.close();
    }

    @Test
    void neitherTheScriptsNorACopyLeaveAnythingInAPooledSession(@TempDir Path folder) throws Exception {
        configure(
                "standard_conforming_strings = off",
                "client_encoding = 'LATIN1'",
                "search_path = app, pg_temp, public");
        try (PgBouncer pooler = new PgBouncer(url, "")) {
            String session = Shell.psql(pooler.url(), SESSION);
            assertThat(Shell.psql(pooler.url(), apply)).doesNotContain("WARNING");
            assertThat(database.text(SCHEMA))
                    .contains("fresh", "pair", "count(1)")
                    .doesNotContain(" old ");
            assertThat(Shell.psql(pooler.url(), SESSION)).isEqualTo(session);
            Shell.psql(pooler.url(), undo);
            try (PostgresSource source = PostgresSource.at(
                    DatabaseAddress.parse(pooler.url(), Map.of()),
                    ServerProvider.local(null, TestDatabase.HOME.cache()))) {
                source.copy(
                                new SandboxRequest(
                                        List.of("TABLE t"), new SandboxContents.Real(1), folder, null, List.of()),
                                Progress.SILENT)
                        .close();
            }
            assertThat(Shell.psql(pooler.url(), SESSION)).isEqualTo(session);
        }
    }

    @Test
    void aDirectConnectionOutlastsEveryTimeOutAndKeepsItsRole() {
        configure(
                "statement_timeout = 400",
                "transaction_timeout = 400",
                "lock_timeout = 1",
                "test.sleep = 0.45",
                "idle_in_transaction_session_timeout = 1000",
                "idle_session_timeout = 1000",
                "search_path = public");
        Shell.psql(url, apply);
        assertThat(database.text(SCHEMA)).contains("IS NOT NULL) t ");
        assertThat(ReadOnlyAccess.<String>read(
                        DatabaseAddress.parse(url, Map.of()),
                        session -> session.text("SELECT 'read' FROM pg_sleep(0.45)")))
                .isEqualTo("read");
        assertThat(Shell.psql(database.url(), "SET ROLE \"live owner\"; SET lock_timeout = 1;\n" + undo + "SHOW role;"))
                .contains("Connecting again", OWNER);
    }

    @Test
    void throughAPoolerATimeOutStopsTheScriptBeforeItChangesAnything() throws Exception {
        for (String setting : List.of(
                "statement_timeout = '1min'",
                "transaction_timeout = '1min'",
                "lock_timeout = '1s'",
                "search_path = public")) {
            configure(setting);
            for (String options : List.of("", "ignore_startup_parameters = options")) {
                try (PgBouncer pooler = new PgBouncer(url, options)) {
                    assertThatThrownBy(() -> Shell.psql(pooler.url(), apply))
                            .hasMessageContaining("on a direct connection");
                }
            }
            theSourceIsAsItWas();
        }
    }

    @Test
    void neitherScriptTouchesAnObjectThatIsNotTheJudgedOne() {
        stopsAfter(
                "CREATE INDEX fresh ON t (slow(a), upper(c)) WHERE b IS NOT NULL",
                "app.fresh is not the index",
                "DROP INDEX fresh");
        stopsAfter(
                "CREATE UNIQUE INDEX fresh ON t (slow(a), lower(c)) WHERE b IS NOT NULL",
                "app.fresh is not the index",
                "DROP INDEX fresh");
        stopsAfter("CREATE TABLE fresh ()", "app.fresh is not the index", "DROP TABLE fresh");
        stopsAfter("CREATE STATISTICS pair ON a, c FROM t", "app.pair is not the statistics", "DROP STATISTICS pair");
        stopsAfter(
                "ALTER INDEX old RENAME TO aside; CREATE INDEX old ON t (a)",
                "app.old is not the index",
                "DROP INDEX old; ALTER INDEX aside RENAME TO old");
        stopsAfter("ALTER VIEW v SET (security_barrier)", "app.v has changed", "ALTER VIEW v RESET (security_barrier)");
        stopsAfter(ROUTINE.formatted("b"), "app.f(text) has changed", ROUTINE.formatted("*"));
    }

    @Test
    void applyPrintsAPropertyThatUndoWillNotRestore() {
        database.execute("COMMENT ON INDEX old IS 'newer'");
        assertThat(Shell.psql(url, apply))
                .contains("COMMENT ON INDEX app.old IS 'newer';")
                .doesNotContain("CLUSTER");
        Shell.psql(url, apply + undo + undo);
    }

    private static void stopsAfter(String change, String message, String repair) {
        database.execute(change);
        String changed = database.text(SCHEMA);
        for (String script : List.of(apply, undo)) {
            assertThatThrownBy(() -> Shell.psql(url, script)).hasMessageContaining(message);
        }
        assertThat(database.text(SCHEMA)).isEqualTo(changed);
        database.execute(repair);
    }

    private static void configure(String... settings) {
        Stream.of(settings).forEach(setting -> database.execute("ALTER ROLE \"live owner\" SET " + setting));
    }
}
