package dev.sqlverdict.app;

import dev.sqlverdict.sqlite.connect.DatabaseFile;
import java.io.File;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The kind of thing that {@code --db} names. Opening a source and finding its permission must agree on this. */
enum SourceKind {
    SQLITE,
    SCRIPT,
    SNAPSHOT,
    SERVER;

    /** Without a name, the source is the server that the environment names. */
    static SourceKind of(@Nullable String db) {
        if (db == null) {
            return SERVER;
        } else if (DatabaseFile.named(db).isPresent()) {
            return SQLITE;
        } else if (db.contains("://")) {
            return SERVER;
        }
        String lower = db.toLowerCase(Locale.ROOT);
        if (lower.endsWith(".sql") || lower.endsWith(".sql.gz")) {
            return SCRIPT;
        }
        File file = new File(db);
        // A program may share its name with a database.
        boolean isData = file.isFile() && (db.contains(".") || !file.canExecute());
        return isData || db.endsWith(".json") || db.endsWith(".json.gz") ? SNAPSHOT : SERVER;
    }

    boolean isFile() {
        return this != SERVER;
    }
}
