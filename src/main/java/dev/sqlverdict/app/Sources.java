package dev.sqlverdict.app;

import dev.sqlverdict.engine.Source;
import dev.sqlverdict.postgres.PostgresSource;
import dev.sqlverdict.postgres.connect.Address;
import dev.sqlverdict.postgres.script.ScriptLoader;
import dev.sqlverdict.sandbox.Home;
import dev.sqlverdict.sql.TextFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/** Tells which engine and which kind of source a target means. */
final class Sources {
    private Sources() {}

    static Source open(Target target, Home home) {
        String db = target.db();
        if (db != null && isScript(target)) {
            if (!Files.exists(Path.of(db))) {
                throw TextFile.unreadable(db, new NoSuchFileException(db));
            }
            return PostgresSource.loaded(
                    db, logins -> ScriptLoader.load(logins, Path.of(db)), target.pgBin(), home.cache());
        }
        return PostgresSource.at(Address.parse(db, target.environment()), target.pgBin(), home.cache());
    }

    static boolean isScript(Target target) {
        String db = Objects.toString(target.db(), "").toLowerCase(Locale.ROOT);
        return !db.contains("://") && (db.endsWith(".sql") || db.endsWith(".sql.gz"));
    }

    static Source script(String label, String text, Target target, Home home) {
        return PostgresSource.loaded(
                label, logins -> ScriptLoader.load(logins, text, label), target.pgBin(), home.cache());
    }
}
