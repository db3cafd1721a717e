package dev.sqlverdict.sandbox;

import dev.sqlverdict.sql.Resource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;

/**
 * Runs a shell script that cleans up when its standard input closes. That is a pipe from this process, so it closes on
 * {@link #close()} and however this process dies, even by {@code kill -9}. Signals to our process group do not stop it.
 */
public final class CleanupWatcher implements AutoCloseable {
    private static final String DETACH = """
            trap '' HUP INT TERM PIPE
            if command -v setsid >/dev/null; then exec setsid "$@"; fi
            exec "$@"
            """;

    private static final Set<String> INHERITED = Set.of("PATH", "LD_LIBRARY_PATH", "LOCPATH");

    /** Newest first, so that a program stops before its folder goes. */
    private static final Deque<CleanupWatcher> OPEN = new ConcurrentLinkedDeque<>();

    static {
        // The scripts would clean up anyway. The hook makes them finish before the user's prompt is back.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(CleanupWatcher::close), "clean-up"));
    }

    private final Process process;

    private CleanupWatcher(Process process) {
        this.process = process;
    }

    /** The command that runs a {@code .sh} resource beside the class. */
    public static List<String> script(Class<?> owner, String name, List<String> arguments) {
        String text = Resource.text(owner, name);
        return Stream.concat(Stream.of("/bin/sh", "-c", text, name), arguments.stream())
                .toList();
    }

    /** Passes on only the variables that locate programs, libraries and locales. Others may hold passwords. */
    public static ProcessBuilder withoutSecrets(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
        builder.environment().keySet().retainAll(INHERITED);
        return builder;
    }

    public static CleanupWatcher start(List<String> command, Path directory, ProcessBuilder.Redirect output)
            throws IOException {
        ProcessBuilder builder = withoutSecrets(List.of("/bin/sh", "-c", DETACH, "sh"));
        builder.command().addAll(command);
        CleanupWatcher watcher = new CleanupWatcher(builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output)
                .start());
        OPEN.addFirst(watcher);
        return watcher;
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for the script to end, and tells whether it succeeded. An interrupt does not cut clean-up short. */
    public boolean await() {
        return process.onExit().join().exitValue() == 0;
    }

    /** Tells the script to clean up, and waits until it has. Any thread may call it, any number of times. */
    @Override
    public void close() {
        IOUtils.closeQuietly(process.getOutputStream());
        await();
        OPEN.remove(this);
    }
}
