package dev.sqlverdict.app.assistant;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlverdict.app.SqlVerdict;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sandbox.OutputFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Writes a task's scripts and reports, unmasked, for the owner. It writes each run at once, so none is ever lost. */
final class TaskResultWriter {
    static final String SCRIPT = "script.sql";

    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-", Locale.ROOT);

    private final Path parent;
    private final Map<String, String> all = new TreeMap<>();
    private final List<ToolAnswer> runs = new CopyOnWriteArrayList<>();
    private @Nullable Path folder;

    TaskResultWriter(Path parent) {
        this.parent = parent;
    }

    /** Writes the run's files to a folder that only its owner can read, and adds that folder to the run. */
    void writeRun(ToolAnswer run, Map<String, String> files) {
        try {
            if (folder == null) {
                folder = Files.createTempDirectory(
                        OutputFiles.createFolder(parent), TIME.format(LocalDateTime.now(ZoneId.systemDefault())));
            }
            String name = "run-" + (runs.size() + 1);
            Path own = OutputFiles.createFolder(folder.resolve(name));
            for (Map.Entry<String, String> file : files.entrySet()) {
                OutputFiles.write(own.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
                all.put(name + "/" + file.getKey(), file.getValue());
            }
            all.merge(
                    SqlVerdict.TEXT_REPORT,
                    own + "\n" + files.get(SqlVerdict.TEXT_REPORT),
                    (earlier, next) -> earlier + "\n" + next);
            runs.add(run.putTrusted("folder", own.toAbsolutePath().toString()));
        } catch (IOException exception) {
            throw new Failure("cannot write to " + parent + ": " + exception.getMessage(), exception);
        }
    }

    /** Returns the answer that the assistant got for each run. Any thread may call it. */
    List<ToolAnswer> runs() {
        return runs;
    }

    /** Returns the files to store in the ledger: those of each run, and one text report of all runs. */
    Map<String, String> files() {
        return all;
    }
}
