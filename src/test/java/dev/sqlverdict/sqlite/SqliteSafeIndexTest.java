package dev.sqlverdict.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteSafeIndexTest {
    @Test
    void jsonAndDateFiltersGetIndexesThatTakeMalformedValues(@TempDir Path folder) {
        Path file = App.made(folder, """
                CREATE TABLE notes (id INTEGER PRIMARY KEY, doc TEXT, written TEXT);
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 8000)
                INSERT INTO notes SELECT i, json_object('ref', i, 'tag', 't' || i), datetime('2020-01-01', i || ' hours') FROM n;
                """);

        Run run = Run.of(folder, "tune", "--db", file.toString(), "--data", "real", """
                SELECT id FROM notes WHERE doc ->> 'tag' = 't7';
                SELECT id FROM notes WHERE date(written) = '2020-02-02';
                SELECT id FROM notes WHERE json_extract(doc,'$.ref') = 300;
                """);

        assertThat(run.outcomes().values()).as(run.output()).containsExactly("improved", "improved", "improved");
        assertThat(run.file("proposal.sql")).contains("json_valid(doc)", "written GLOB");
        App.run(file, run.file("proposal.sql") + "INSERT INTO notes VALUES (0, 'not JSON', 'now');");
    }
}
