package dev.sqlverdict.postgres.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
