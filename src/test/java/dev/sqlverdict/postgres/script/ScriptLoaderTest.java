package dev.sqlverdict.postgres.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.CopiedDatabase;
import dev.sqlverdict.postgres.copy.CopyFixture;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptLoaderTest {
    private final TestDatabase database = TestDatabase.create("");

    @AfterEach
    void drop() {
        database.close();
    }

    @Test
    void loadsADumpFromANewerServerWithOtherRoles(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("dump.sql.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
            out.write("""
                    \\restrict abc
                    SET transaction_timeout = 0;
                    SET client_encoding = 'SQL_ASCII';
                    SELECT pg_catalog.set_config('search_path', '', false);
                    CREATE DATABASE shop;
                    ALTER DATABASE shop SET search_path TO 'app', 'public';
                    \\connect shop
                    BEGIN;
                    CREATE SCHEMA app AUTHORIZATION alice;
                    CREATE EXTENSION IF NOT EXISTS pg_buffercache WITH SCHEMA app;
                    COMMENT ON EXTENSION pg_buffercache IS 'x';
                    CREATE TABLE app.notes (id int, body text);
                    ALTER TABLE app.notes OWNER TO alice;
                    CREATE FUNCTION app.one() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; END;
                    COPY app.notes (id, body) FROM stdin;
                    1\tit's; é
                    2\t\\N
                    \\.
                    \\set last 5
                    INSERT INTO app.notes SELECT generate_series(3, :last), :'last';
                    CREATE POLICY mine ON app.notes TO loaded_reader USING (id > 0);
                    GRANT SELECT ON app.notes TO bob;
                    \\unrestrict abc
                    """.getBytes(UTF_8));
        }
        ScriptLoader.load(database.logins(), file);

        assertThat(text("SELECT string_agg(body, '|' ORDER BY id) || one() FROM notes"))
                .isEqualTo("it's; é|5|5|51");
        assertThat(
                        text(
                                "SELECT concat_ws(' ', relowner::regrole, reltuples, relallvisible) FROM pg_class WHERE relname = 'notes'"))
                .isEqualTo("sqlverdict_owner 5 1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "BEGIN; %s COMMIT;"})
    void leavesOutWhatASandboxCannotHave(String frame) {
        OmittedObjects omittedObjects = ScriptLoader.load(database.logins(), frame.formatted("""
                CREATE FOREIGN DATA WRAPPER wrapper;
                CREATE SERVER remote FOREIGN DATA WRAPPER wrapper;
                CREATE USER MAPPING FOR alice SERVER remote;
                CREATE SCHEMA archive;
                CREATE FOREIGN TABLE archive.people (id int) SERVER remote;
                ALTER FOREIGN TABLE ONLY archive.people ALTER id OPTIONS (column_name 'n');
                ALTER TABLE archive.people ALTER id ADD GENERATED ALWAYS AS IDENTITY (SEQUENCE NAME archive.ids);
                SELECT pg_catalog.setval('archive.ids', 1, false);
                CREATE VIEW everyone AS SELECT * FROM archive.people;
                CREATE TABLE people (id int PRIMARY KEY USING INDEX TABLESPACE fast, remote int) TABLESPACE fast;
                ALTER TABLE people SET TABLESPACE slow;
                CREATE TABLE events (id int) PARTITION BY RANGE (id);
                CREATE FOREIGN TABLE old_events (id int) SERVER remote;
                ALTER TABLE ONLY events ATTACH PARTITION old_events FOR VALUES FROM (0) TO (9);
                CREATE VIEW recent AS TABLE events;
                CREATE FUNCTION counted() RETURNS bigint LANGUAGE plpgsql AS 'BEGIN RETURN count(*) FROM recent; END';
                CREATE MATERIALIZED VIEW stored AS TABLE recent;
                CREATE TABLE archive.events (id int);
                CREATE EXTENSION not_installed;
                CREATE TABLE places (id int, shape geometry);
                COPY places FROM stdin;
                1\tit's
                \\.
                CREATE INDEX ON people USING hnsw (id);
                CREATE FUNCTION audit() RETURNS trigger LANGUAGE plv8 AS '';
                CREATE TRIGGER audited AFTER INSERT ON people EXECUTE FUNCTION audit();
                CREATE FUNCTION enrol() RETURNS void LANGUAGE sql AS 'INSERT INTO people VALUES (3)';
                CREATE FUNCTION native(int) RETURNS int LANGUAGE c AS 'library';
                CREATE CAST (text AS int) WITH INOUT;
                CREATE COLLATION local (locale = 'xx_XX');
                CREATE EVENT TRIGGER ddl ON ddl_command_end EXECUTE FUNCTION audit();
                CREATE PUBLICATION everything FOR ALL TABLES;
                INSERT INTO people VALUES (1, 2);
                """), "s.sql");

        assertThat(text("SELECT count(*) FROM people")).isEqualTo("1");
        assertThat(omittedObjects.notes()).singleElement().asString().contains("CREATE SERVER remote (line 2)");
        try (CopyFixture fixture = new CopyFixture()) {
            CopiedDatabase copy = fixture.copy(
                            database.logins().administrator(), "SELECT counted(), enrol() FROM archive.events, stored")
                    .withSourceOmissions(omittedObjects.notes(), omittedObjects::obstacle);
            Function<String, String> obstacle = sql -> copy.obstacle(sql).orElse("");
            assertThat(obstacle.apply("SELECT remote FROM people WHERE id = $1"))
                    .isEmpty();
            assertThat(obstacle.apply("TABLE archive.events")).isEmpty();
            assertThat(List.of(
                            "TABLE archive.people",
                            "TABLE everyone",
                            "TABLE events",
                            "TABLE recent",
                            "TABLE stored",
                            "SELECT counted()"))
                    .map(obstacle)
                    .allMatch(cause -> cause.contains("CREATE FOREIGN DATA WRAPPER wrapper (line 1)"));
            assertThat(obstacle.apply("SELECT * FROM places")).contains("not_installed");
            assertThat(obstacle.apply("INSERT INTO people VALUES (2)")).contains("plv8");
            assertThat(obstacle.apply("SELECT enrol()")).contains("plv8");
        }
    }

    @Test
    void namesTheLineAndCauseOfAnError() {
        assertThatThrownBy(() -> load("CREATE TABLE t (a int);\nCOPY t FROM stdin;\n1\n\\.\n\nSELECT b FROM t;"))
                .hasMessage("s.sql, line 6: column \"b\" does not exist");
        assertThatThrownBy(() -> load("\nCOPY t FROM stdin;\nx\n\\.\n"))
                .hasMessage("s.sql, line 2: invalid input syntax for type integer: \"x\"");
        assertThatThrownBy(() -> load("\\i other.sql")).hasMessageContaining("line 1: psql's \\i is not supported");
    }

    @Test
    void givesTheScriptNoSuperuserRights() {
        assertThatThrownBy(() -> load("SELECT pg_read_file('PG_VERSION')")).hasMessageContaining("permission denied");
    }

    private void load(String script) {
        ScriptLoader.load(database.logins(), script, "s.sql");
    }

    private String text(String sql) {
        try (Session session = database.login().open()) {
            return session.text(sql);
        }
    }
}
