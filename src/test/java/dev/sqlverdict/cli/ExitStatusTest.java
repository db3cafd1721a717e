package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExitStatusTest {
    @TempDir
    Path folder;

    private final StringWriter errors = new StringWriter();

    @Test
    void aCrashIsNoVerdict() {
        for (Error crash : List.of(new StackOverflowError(), new OutOfMemoryError())) {
            PrintWriter crashing = new PrintWriter(new StringWriter()) {
                @Override
                public void flush() {
                    throw crash;
                }
            };
            assertThat(run(crashing, "--help")).isEqualTo(ExitStatus.FAILED);
        }
        assertThat(errors.toString()).contains("an internal error", "-Xmx");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-- nothing", "BEGIN; COMMIT;", "SELECT (1", "query,calls"})
    void aSnapshotNeedsAStatementInItsWorkload(String text) {
        Path out = folder.resolve("out.json");
        int status = run(
                new PrintWriter(new StringWriter()),
                "snapshot",
                "--db",
                "schema.sql",
                "--data",
                "synthetic",
                "--out",
                out.toString(),
                "-c",
                text);
        assertThat(status).isEqualTo(ExitStatus.FAILED);
        assertThat(errors.toString()).contains("holds no query or write");
        assertThat(out).doesNotExist();
    }

    private int run(PrintWriter output, String... arguments) {
        return Main.run(Map.of("SQLVERDICT_HOME", folder.toString()), output, new PrintWriter(errors, true), arguments);
    }
}
