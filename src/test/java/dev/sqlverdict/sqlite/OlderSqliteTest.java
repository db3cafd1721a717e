package dev.sqlverdict.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Advice has to hold for other values, and under an older SQLite than the copy's. */
class OlderSqliteTest {
    @TempDir
    static Path folder;

    private static String file;

    @BeforeAll
    static void fill() {
        file = App.made(folder, """
                CREATE TABLE parcels (id INTEGER PRIMARY KEY, recipient TEXT, town TEXT, store INT, weight INT, doc TEXT);
                WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 8000)
                INSERT INTO parcels SELECT i, 'Same', 'Same', i % 17, i * 13 % 9000, '{"a":' || i || '}' FROM n;
                CREATE INDEX by_doc ON parcels (doc);
                """).toString();
    }

    @Test
    void anExpressionWithOneValueCarriesItsColumnAndNoNameEntersAPredicate() {
        Run run = Run.of(folder, "tune", "--db", file, "--data", "real", """
                SELECT id FROM parcels WHERE recipient = 'person42' COLLATE NOCASE;
                SELECT count(*) FROM parcels WHERE lower(town) = 'town43';
                """);

        assertThat(run.file("apply.sql"))
                .contains("(recipient COLLATE NOCASE);", "(lower(town), town);")
                .doesNotContainPattern("CREATE INDEX[^;]*WHERE");
    }

    @Test
    void refusesWhatNeedsANewerVersionOneValueOrCountsOfScans() {
        Run run = Run.of(folder, "verify", "--db", file, "--data", "real", "--proposal", """
                CREATE INDEX ON parcels (lower(town));
                CREATE INDEX ON parcels (weight) WHERE store = 7;
                DROP INDEX by_doc;
                -- name: plain
                SELECT concat(town, '') AS t FROM parcels WHERE id = 5;
                -- name: modern
                SELECT doc ->> 'a' AS a FROM parcels WHERE id = 5;
                """, """
                SELECT count(*) FROM parcels WHERE lower(town) = 'town43';
                SELECT max(weight) FROM parcels WHERE store = 7;
                -- name: plain
                SELECT town || '' AS t FROM parcels WHERE id + 0 = 5;
                -- name: modern
                SELECT doc ->> 'a' AS a FROM parcels WHERE id + 0 = 5;
                """);

        assertThat(run.verdicts())
                .as(run.output())
                .containsExactly("refused", "refused", "refused", "refused", "accepted");
        assertThat(run.output())
                .contains("before 3.41", "compares store with a constant", "no counters", "concat() needs SQLite 3.44");
    }
}
