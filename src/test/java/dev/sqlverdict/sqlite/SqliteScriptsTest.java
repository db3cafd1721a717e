package dev.sqlverdict.sqlite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scripts in the sqlite3 shell, on a file that is in use and has changed since it was judged. */
class SqliteScriptsTest {
    private static final String SCHEMA = """
            CREATE TABLE t (a, b);
            create  index if not exists [Old 'One] on T(b desc) /* why */ ;
            CREATE VIEW V AS SELECT a FROM t;
            """;

    @TempDir
    Path folder;

    private Path file;
    private String apply;
    private String undo;

    @BeforeEach
    void judge() {
        file = App.made(folder, SCHEMA);
        try (Source source = SqliteSource.at(file)) {
            Sandbox sandbox = source.copy(
                    new SandboxRequest(
                            List.of("SELECT * FROM v"), new SandboxContents.Real(1), folder, null, List.of()),
                    Progress.SILENT);
            List<Change.Ddl> changes = Stream.of(
                            "CREATE INDEX Fresh ON t (a) WHERE b IS NULL",
                            "DROP INDEX \"old 'one\"",
                            "CREATE VIEW v AS SELECT a FROM t WHERE 1 -- all")
                    .map(sql -> (Change.Ddl) sandbox.guard().read(sql, null))
                    .toList();
            apply = sandbox.deployment().apply(changes);
            undo = sandbox.deployment().undo(changes);
        }
    }

    @Test
    void applyWaitsForAWriterAndUndoRestoresEachText() throws Exception {
        String before = schema(file);
        try (Connection writer = App.open(file)) {
            App.run(writer, "BEGIN IMMEDIATE; INSERT INTO t VALUES (1, 1);");
            CompletableFuture<String> script = CompletableFuture.supplyAsync(() -> Shell.sqlite(file, apply));
            Thread.sleep(500);
            writer.createStatement().execute("COMMIT");
            script.join();
        }
        assertThat(schema(file)).contains("fresh", "WHERE 1").doesNotContain("Old");
        Shell.sqlite(file, apply + undo + undo);
        assertThat(schema(file)).isEqualTo(before);
    }

    @Test
    void neitherScriptChangesAnythingIfAnObjectIsNotTheJudgedOne() {
        for (String change : List.of(
                "CREATE INDEX FRESH ON t (b);",
                "DROP INDEX [Old 'One]; CREATE UNIQUE INDEX [Old 'One] on T(b desc);",
                "DROP VIEW v; CREATE VIEW v AS SELECT b AS a FROM t;",
                "CREATE TRIGGER later INSTEAD OF DELETE ON v BEGIN SELECT 1; END;",
                "DROP VIEW v;")) {
            Path changed = App.made(folder, SCHEMA + change);
            String before = schema(changed);
            for (String script : List.of(apply, undo)) {
                assertThatThrownBy(() -> Shell.sqlite(changed, script)).hasMessageContaining("is not as it was judged");
                assertThat(schema(changed)).as(change).isEqualTo(before);
            }
        }
    }

    @Test
    void checkTellsAnotherIndexOfTheSameName() throws IOException {
        Path report = Files.writeString(folder.resolve("report.json"), """
                {"format": 1, "advice": [{"schema": "", "table": "t", "index": "fresh", "sql": "CREATE INDEX fresh ON t (a) WHERE b IS NULL"}]}
                """);
        Shell.sqlite(file, apply);
        assertThat(Run.of(folder, "check", "--db", file.toString(), report.toString())
                        .status())
                .isZero();

        App.run(file, "DROP INDEX fresh; CREATE INDEX fresh ON t (a) WHERE b IS NOT NULL;");
        Run run = Run.of(folder, "check", "--db", file.toString(), report.toString());
        assertThat(run.output()).contains("different");
        assertThat(run.status()).isEqualTo(1);
    }

    private static String schema(Path database) {
        return Shell.sqlite(
                database,
                "SELECT trim(sql, char(10, 32)) FROM sqlite_master WHERE name NOT LIKE 'sqlite%' ORDER BY name;");
    }
}
