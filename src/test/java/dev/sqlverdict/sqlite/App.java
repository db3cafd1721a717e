package dev.sqlverdict.sqlite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;

/** A small application's database, with one of each kind of object that SQLite has. */
final class App {
    static final String SCHEMA = """
            CREATE TABLE [Order Desk] ([Id] INTEGER PRIMARY KEY, `Title` NVARCHAR(40) NOT NULL, "Index" INT);
            CREATE TABLE users (id INTEGER PRIMARY KEY, email TEXT NOT NULL, nick TEXT COLLATE NOCASE, age INT, joined TEXT CHECK (joined < 'A'),
              domain TEXT GENERATED ALWAYS AS (substr(email, instr(email, '@') + 1)), extra);
            CREATE TABLE orders (id INTEGER PRIMARY KEY, user_id INT NOT NULL REFERENCES users ON DELETE CASCADE,
              status TEXT NOT NULL CHECK (status IN ('paid', 'open')), cents INT NOT NULL, ratio REAL) STRICT;
            CREATE TABLE tags (tag TEXT, user_id INT, weight INT, PRIMARY KEY (tag, user_id)) WITHOUT ROWID;
            CREATE TABLE log (note TEXT);
            CREATE VIEW open_orders AS SELECT o.id, o.cents, u.email FROM orders o JOIN users u ON u.id = o.user_id WHERE o.status = 'open';
            CREATE VIEW Buyers AS SELECT id, nick FROM users u WHERE (SELECT count(*) FROM orders WHERE id BETWEEN u.id AND u.id + 20) > 0;
            CREATE VIRTUAL TABLE notes USING fts5 (body);
            CREATE TRIGGER tidy AFTER INSERT ON log BEGIN DELETE FROM tags WHERE weight = length(new.note); END;
            """;

    private static final String ROWS = """
            CREATE TEMP TABLE n AS WITH RECURSIVE s(g) AS (SELECT 1 UNION ALL SELECT g + 1 FROM s WHERE g < 8000) SELECT g FROM s;
            INSERT INTO [Order Desk] SELECT g, 'Desk ' || g, g % 2000 FROM n;
            INSERT INTO users (id, email, nick, age, joined)
            SELECT g, 'secret' || g || '@d' || (g % 1500) || '.org', 'Nick' || g, 18 + g % 60, datetime(1700000000 + g * 9000, 'unixepoch') FROM n;
            INSERT INTO orders SELECT g, 1 + g * 7 % 8000, iif(g % 50, 'paid', 'open'), g * 13 % 9000, g / 7.0 FROM n;
            INSERT INTO tags SELECT 't' || (g % 40), g, g % 3000 FROM n;
            INSERT INTO notes SELECT 'note number' || g FROM n LIMIT 200;
            """;

    private App() {}

    static Path filled(Path folder) {
        return made(folder, SCHEMA + ROWS + "ANALYZE main; DROP TABLE sqlite_stat4;");
    }

    /** A new file in a folder of its own. */
    static Path made(Path folder, String script) {
        try {
            Path file = Files.createTempDirectory(folder, "source").resolve("app.sqlite");
            run(file, script);
            return file;
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    static Connection open(Path file) throws SQLException {
        return DriverManager.getConnection("jdbc:sqlite:" + file);
    }

    static void run(Path file, String script) {
        try (Connection connection = open(file)) {
            run(connection, script);
        } catch (SQLException exception) {
            throw new IllegalStateException(exception);
        }
    }

    static void run(Connection connection, String script) throws SQLException {
        try (java.sql.Statement statement = connection.createStatement()) {
            statement.executeUpdate("PRAGMA synchronous = OFF;" + script);
        }
    }
}
