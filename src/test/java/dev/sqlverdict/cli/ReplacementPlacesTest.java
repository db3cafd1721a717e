package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.postgres.server.PrivateServer;
import dev.sqlverdict.postgres.server.SandboxServer;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Replacements outside a private sandbox, and under row security. */
class ReplacementPlacesTest {
    private static final String WORKLOAD = """
            -- name: view
            SELECT * FROM counts WHERE id < 900;
            -- name: procedure
            CALL clear(3);
            """;

    @AutoClose
    static TestDatabase source = TestDatabase.create("""
            CREATE TABLE notes (id int PRIMARY KEY, tenant int NOT NULL);
            INSERT INTO notes SELECT n, n % 5 FROM generate_series(1, 1000) n;
            ALTER TABLE notes ENABLE ROW LEVEL SECURITY;
            CREATE POLICY own ON notes USING (tenant = 1);
            CREATE VIEW counts AS SELECT id, (SELECT count(*) FROM notes o WHERE o.tenant = n.tenant) AS peers FROM notes n;
            CREATE PROCEDURE clear(who int) LANGUAGE sql AS 'DELETE FROM notes WHERE tenant = who';
            ANALYZE;
            """);

    @TempDir
    Path folder;

    @Test
    void aProvidedServerJudgesThem() {
        try (PrivateServer server =
                SandboxServer.start(TestDatabase.binaries(TestDatabase.MAJOR), TestDatabase.HOME.tasks())) {
            Run run = verify(view("") + """
                    CREATE OR REPLACE PROCEDURE clear(who int) LANGUAGE sql AS 'DELETE FROM notes WHERE tenant >= who';
                    """, "--sandbox", server.url("postgres"));

            assertThat(run.verdicts()).as(run.output()).containsExactly("accepted", "different_results");
        }
    }

    @Test
    void inPlaceTheyAreRefused() {
        source.execute("ALTER DATABASE " + source.name() + " SET sqlverdict.disposable = on");

        Run run = verify(view("") + """
                -- name: view
                CREATE TEMP TABLE copied AS SELECT * FROM counts;
                SELECT * FROM copied WHERE id < 900;
                """, "--in-place");

        assertThat(run.verdicts()).as(run.output()).containsExactly("refused", "refused");
        assertThat(run.outcomes()).containsEntry("procedure", "skipped");
    }

    @Test
    void aViewIsComparedOnRowsThatOnlyItsOwnerSees() {
        source.createRole("tenant_" + source.name());

        Run run = verify(view("WHERE tenant = 1 OR id < 2000"), "--role", "tenant_" + source.name());

        assertThat(run.verdicts()).as(run.output()).containsExactly("different_results");
    }

    private static String view(String filter) {
        return "CREATE OR REPLACE VIEW counts AS SELECT id, count(*) OVER (PARTITION BY tenant) AS peers FROM notes "
                + filter + ";\n";
    }

    private Run verify(String proposal, String... options) {
        return Run.of(
                folder,
                Stream.concat(
                                Stream.of(
                                        "verify",
                                        "--db",
                                        source.url(),
                                        "--data",
                                        "real",
                                        "--proposal",
                                        proposal,
                                        WORKLOAD),
                                Stream.of(options))
                        .toArray(String[]::new));
    }
}
