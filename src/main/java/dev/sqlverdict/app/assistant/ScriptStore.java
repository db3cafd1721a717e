package dev.sqlverdict.app.assistant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.sqlverdict.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Stores a task's scripts as the assistant wrote them, keyed by SHA-256. It is thread-safe. */
final class ScriptStore {
    private static final int MAX_SCRIPTS = 100;

    private final Path folder;
    private final Map<String, Path> files = new HashMap<>();

    ScriptStore(Path folder) {
        this.folder = folder;
    }

    /** Returns the SHA-256 of the text as sent. A hash of the unmasked text could confirm a guess at real names. */
    synchronized String store(String text) {
        byte[] content = text.getBytes(UTF_8);
        String hash = hash(content);
        if (files.size() >= MAX_SCRIPTS && !files.containsKey(hash)) {
            throw new DeclinedCall("a task holds at most %d scripts", MAX_SCRIPTS);
        }
        try {
            files.put(hash, Files.write(folder.resolve("script-" + hash + ".sql"), content));
        } catch (IOException exception) {
            throw new Failure("cannot store a script: " + exception.getMessage(), exception);
        }
        return hash;
    }

    /** Reads a script once, and returns it only if it still matches its hash. */
    synchronized String read(String hash) {
        Path file = files.get(hash);
        if (file == null) {
            throw new DeclinedCall("no script with that SHA-256 is stored with this task");
        }
        byte[] content;
        try {
            content = Files.readAllBytes(file);
        } catch (IOException exception) {
            throw new DeclinedCall("the stored script cannot be read; store it again");
        }
        if (!hash(content).equals(hash)) {
            throw new DeclinedCall("the stored script has changed and no longer matches its SHA-256; store it again");
        }
        return new String(content, UTF_8);
    }

    private static String hash(byte[] content) {
        return Hashing.sha256().hashBytes(content).toString();
    }
}
