package dev.sqlverdict.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** A main class of the tests in a process of its own, so that a test can kill it. */
public final class ChildJvm implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;

    public ChildJvm(Class<?> main, Map<String, String> environment, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        builder.command().addAll(List.of(arguments));
        builder.environment().putAll(environment);
        process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        output = process.inputReader(UTF_8);
    }

    /** Waits for something that another process brings about. */
    public static void eventually(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as("the wait until " + what)
                    .isLessThan(Duration.ofMinutes(1));
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(5));
        }
    }

    public String readLine() throws IOException {
        return output.readLine();
    }

    public List<ProcessHandle> descendants() {
        return process.descendants().toList();
    }

    /** Signals it and all that it started, which is at least what a terminal does, and waits for its end. */
    public void signalAll(String signal) throws IOException {
        ProcessBuilder kill = new ProcessBuilder("/bin/sh", "-c", "kill -" + signal + " \"$@\"", "sh");
        descendants().forEach(descendant -> kill.command().add(Long.toString(descendant.pid())));
        kill.command().add(Long.toString(process.pid()));
        kill.start().onExit().join();
        // A JVM that was started in the background ignores SIGINT.
        process.toHandle().destroy();
        process.onExit().join();
    }

    /** Returns the exit status. */
    public int awaitEnd() {
        return process.onExit().join().exitValue();
    }

    /** {@code kill -9}. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}
