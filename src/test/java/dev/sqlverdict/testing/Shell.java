package dev.sqlverdict.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Runs a script as a user would, in a database's own command-line program. */
public final class Shell {
    private Shell() {}

    public static String psql(String url, String script) {
        return run(new ProcessBuilder("psql", "-X", "-q", "-w", "-f", "-", url), script);
    }

    /** Without {@code -bail}, so it goes on after an error. */
    public static String sqlite(Path file, String script) {
        return run(new ProcessBuilder("sqlite3", file.toString()), script);
    }

    /** Returns all that the program printed, or throws it if the program fails. */
    public static String run(ProcessBuilder program, String input) {
        try {
            File file = Files.writeString(Files.createTempFile("script", ".sql"), input)
                    .toFile();
            Process process =
                    program.redirectInput(file).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            Files.delete(file.toPath());
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(output);
            }
            return output;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }
}
