package dev.sqlverdict.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.app.Target;
import dev.sqlverdict.app.WorkloadLoader;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.postgres.server.TaskRole;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.report.TextReport;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.tune.TuningGoal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SavedSourceCommandTest {
    @AutoClose
    static TestDatabase database = TestDatabase.create("CREATE TABLE t AS SELECT generate_series(1, 10) AS id");

    @TempDir
    Path home;

    @Test
    void aSourceIsSavedWithoutItsPassword() throws IOException {
        Run added = run(
                "source",
                "add",
                "shop",
                "postgresql://reader:hunter2@127.0.0.1:1/shop?sslmode=require&sslpassword=hunter2");

        assertThat(added.errors()).contains("the password is not saved");
        assertThat(run("source", "list").output())
                .containsPattern("shop +synthetic +masked +postgresql://reader@127.0.0.1:1/shop\\?sslmode=require\n");
        Path ledger = home.resolve("ledger.db");
        assertThat(Files.readString(ledger, ISO_8859_1)).doesNotContain("hunter2");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(ledger)))
                .isEqualTo("rw-------");
    }

    @Test
    void aChangeKeepsWhatItDoesNotName() {
        run("source", "add", "shop", database.url(), "--data", "shaped");

        assertThat(run("source", "set", "shop", "--models", "open").output()).containsPattern("shop +shaped +open");
        assertThat(run("source", "add", "shop", database.url()).lastError()).contains("source set shop");
        assertThat(run("source", "add", "again", database.url(), "--data", "real")
                        .lastError())
                .contains("saved already, as shop");
        assertThat(run("source", "remove", "shop").status()).isZero();
        assertThat(run("source", "remove", "shop").lastError()).contains("there is no source shop");
    }

    @Test
    void noSpellingOfASavedSourceExceedsItsRung() {
        run("source", "add", "shop", database.url(), "--data", "shaped");

        for (String db :
                List.of("shop", database.url(), database.url(TaskRole.OWNER).replace("127.0.0.1", "localhost"))) {
            Run run = run("tune", "--db", db, "--data", "real", "-c", "TABLE t");
            assertThat(run.status()).isEqualTo(2);
            assertThat(run.errors()).startsWith("sqlverdict: source shop allows shaped data, not real");
        }
        run("source", "set", "shop", "--data", "synthetic");
        assertThat(run("snapshot", "--db", database.url(), "--data", "shaped", "--out", home + "/shop.json")
                        .lastError())
                .contains("allows synthetic data, not shaped");
        assertThat(run("tasks").output()).contains("No task has run");
    }

    @Test
    void aPermissionThatIsWithdrawnStopsTheNextOperation() {
        run("source", "add", "shop", database.url(), "--data", "real");
        SqlVerdict allowed =
                new SqlVerdict(Target.of("shop", Map.of("SQLVERDICT_HOME", home.toString())), Progress.SILENT);
        run("source", "set", "shop", "--data", "synthetic");

        assertThatThrownBy(() -> allowed.tune(WorkloadLoader.text("TABLE t"), TuningGoal.DEFAULT))
                .hasMessageContaining("allows synthetic data, not real");
    }

    @Test
    void aNameRunsAtItsRungAndIsBookedWithItsReport() {
        run("source", "add", "shop", database.url(), "--data", "real");
        String password = database.url().replaceFirst(".*:(.*)@.*", "$1");
        Map<String, String> environment = Map.of("SQLVERDICT_HOME", home.toString(), "PGPASSWORD", password);

        Report report = new SqlVerdict(Target.of("shop", environment), Progress.SILENT)
                .tune(WorkloadLoader.text("TABLE t"), TuningGoal.DEFAULT);
        run("tune", "--db", "shop", "-c", "TABLE t");

        assertThat(run("tasks").output())
                .containsPattern("1 .* tune +real +done +\\d+\\.\\d +shop")
                .containsPattern("2 .* tune +real +failed")
                .containsPattern("\n +2 +\\d+\\.\\d +shop\n");
        assertThat(run("tasks", "1").output()).isEqualTo(TextReport.of(report));
        assertThat(run("tasks", "1", "apply.sql").output()).isEqualTo(report.applyScript());
        assertThat(run("tasks", "2").output()).startsWith("Task 2 failed: ").contains("password");
    }

    @Test
    void aLedgerThatBreaksDuringATaskDoesNotCostItsResult() {
        List<String> warnings = new ArrayList<>();
        Progress breaking = new Progress() {
            @Override
            public void report(String phase, long done, long total, String item) {
                try {
                    Files.writeString(
                            home.resolve("ledger.db"), "not a database, though long enough to be taken for one");
                } catch (IOException exception) {
                    throw new UncheckedIOException(exception);
                }
            }

            @Override
            public void warn(String message) {
                warnings.add(message);
            }
        };
        Target target =
                Target.of(null, Map.of("SQLVERDICT_HOME", home.toString())).with(database.url(), Rung.REAL);

        Report report = new SqlVerdict(target, breaking).tune(WorkloadLoader.text("TABLE t"), TuningGoal.DEFAULT);

        assertThat(report.queries()).hasSize(1);
        assertThat(warnings).singleElement().asString().contains("not in the ledger", "damaged");
    }

    private Run run(String... arguments) {
        return Run.in(home, home, arguments);
    }
}
