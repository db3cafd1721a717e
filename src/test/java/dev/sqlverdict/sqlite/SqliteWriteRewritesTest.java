package dev.sqlverdict.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteWriteRewritesTest {
    @Test
    void tuneRewritesWritesAndRecursiveQueries(@TempDir Path folder) {
        Path app = App.made(folder, """
                CREATE TABLE lists (id INTEGER PRIMARY KEY, parent INT, used INT NOT NULL DEFAULT 0);
                CREATE TABLE items (id INTEGER PRIMARY KEY, list INT NOT NULL);
                CREATE TABLE kept (id INTEGER PRIMARY KEY, list INT, token BLOB DEFAULT (randomblob(8)));
                CREATE TABLE log (id INTEGER PRIMARY KEY, list INT);
                CREATE TRIGGER logged AFTER UPDATE ON lists BEGIN INSERT INTO log (list) VALUES (new.id); END;
                WITH n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) INSERT INTO items SELECT i, i % 19 FROM n;
                INSERT INTO lists (id, parent) SELECT id, id - 1 FROM items WHERE id <= 20;
                CREATE INDEX items_list ON items (list);
                ANALYZE;
                """);

        Run run = Run.of(folder, "tune", "--db", app.toString(), "--data", "real", """
                UPDATE lists SET used = 1 WHERE %1$s RETURNING id;
                DELETE FROM lists WHERE %1$s;
                INSERT INTO kept (list) SELECT id FROM lists WHERE %1$s;
                INSERT INTO log (id, list) SELECT id, 1 FROM lists WHERE %1$s ON CONFLICT (id) DO UPDATE SET list = list + excluded.list;
                WITH RECURSIVE tree (id) AS (SELECT 1 UNION SELECT lists.id FROM tree JOIN lists ON parent = tree.id WHERE %1$s) SELECT id FROM tree;
                SELECT rowid, oid + 1 FROM lists WHERE _rowid_ > 2 AND %1$s;
                """.formatted(
                        "(SELECT count(*) FROM items WHERE list = lists.id) > 0"));

        assertThat(run.outcomes().values()).as(run.output()).hasSize(6).containsOnly("improved");
        assertThat(run.file("proposal.sql")).contains("EXISTS").doesNotContain("count(");
    }
}
