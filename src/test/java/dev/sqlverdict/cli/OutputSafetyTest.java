package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutputSafetyTest {
    @TempDir
    Path folder;

    private Path source;
    private Path queries;
    private Path proposal;

    @BeforeEach
    void makeInputs() throws IOException {
        source = folder.resolve("app.sqlite");
        Shell.sqlite(source, """
                CREATE TABLE t AS WITH RECURSIVE n(a) AS (SELECT 1 UNION ALL SELECT a + 1 FROM n WHERE a < 30000) SELECT a, a AS b FROM n;
                """);
        queries = Files.writeString(folder.resolve("queries.sql"), "SELECT * FROM t WHERE a = 7;");
        proposal = Files.writeString(folder.resolve("proposal.sql"), "CREATE INDEX first ON t (a);");
    }

    @Test
    void noOutputReplacesAnInputOrAnotherKindOfFile() throws IOException {
        byte[] database = Files.readAllBytes(source);
        Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
        Path linked = Files.createDirectory(folder.resolve("linked"));
        Files.createLink(linked.resolve("report.html"), source);
        Path out = folder.resolve("new");
        for (Path junit : List.of(
                source,
                queries,
                notes,
                Files.createSymbolicLink(folder.resolve("link.xml"), source),
                folder.resolve("app.sqlite-wal"),
                out.resolve("undo.sql"))) {
            assertThat(verify("--junit", junit, "--out", out).lastError()).contains("--junit would overwrite");
        }
        for (Path taken : List.of(folder, linked)) {
            assertThat(verify("--out", taken).lastError()).contains("would overwrite");
        }
        Path home = folder.resolve("home");
        Run.in(home, folder, "source", "add", "app", source.toString());
        assertThat(Run.in(home, folder, "snapshot", "--db", "app", "--data", "synthetic", "--out", source + "-journal")
                        .lastError())
                .contains("would overwrite");

        assertThat(source).hasBinaryContent(database);
        assertThat(notes).hasContent("mine");
        assertThat(proposal).hasContent("CREATE INDEX first ON t (a);");
    }

    @Test
    void aRerunKeepsTheWayBackAndEveryFileIsPrivate() throws IOException {
        Path out = folder.resolve("deep/out");
        Path junit = folder.resolve("junit.xml");
        assertThat(verify("--out", out, "--junit", junit).status()).isZero();
        String undo = Files.readString(out.resolve("undo.sql"));
        Files.writeString(proposal, "CREATE INDEX second ON t (a, b);");

        assertThat(verify("--out", out, "--junit", junit).output())
                .contains(out.resolve("earlier-1").toString());

        assertThat(undo).contains("DROP INDEX IF EXISTS first");
        assertThat(out.resolve("earlier-1/undo.sql")).hasContent(undo);
        assertThat(out.resolve("earlier-1/report.json")).exists();
        assertThat(out.resolve("undo.sql")).content().contains("DROP INDEX IF EXISTS second");
        try (Stream<Path> files = Files.walk(folder.resolve("deep"))) {
            assertThat(files)
                    .allSatisfy(file -> assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                            .endsWith("------"));
        }
    }

    private Run verify(Object... options) {
        return Run.of(
                folder,
                Stream.concat(
                                Stream.of("verify", "--db", source, "--data", "real", "--proposal", proposal, queries),
                                Stream.of(options))
                        .map(Object::toString)
                        .toArray(String[]::new));
    }
}
