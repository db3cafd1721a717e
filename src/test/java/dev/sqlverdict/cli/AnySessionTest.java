package dev.sqlverdict.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A rewrite must hold on other days and in other time zones, wherever its statement reads the clock. */
class AnySessionTest {
    private static final String DAY = "-- name: day\nSELECT id FROM orders WHERE placed::date = '2024-03-15';\n";
    private static final String RANGE =
            "-- name: %s\nSELECT id FROM orders WHERE placed >= '2024-03-15 00:00%2$s' AND placed < '2024-03-16 00:00%2$s';\n";

    private static TestDatabase database;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        database = TestDatabase.create("""
                CREATE TABLE orders (id int PRIMARY KEY, placed timestamptz NOT NULL, due date NOT NULL);
                CREATE VIEW old AS SELECT id FROM orders WHERE age(due) >= interval '1 year';
                CREATE FUNCTION age(o orders) RETURNS int LANGUAGE sql IMMUTABLE RETURN o.id % 90;
                CREATE FUNCTION month_ago() RETURNS date LANGUAGE plpgsql AS $$ BEGIN RETURN 'today'::date - interval '1 month'; END $$""");
    }

    @AfterAll
    static void stop() {
        database.close();
    }

    @Test
    void theDifferenceNamesTheDayOrZoneAndTheWitnessSetsThem() {
        Run run = compare(DAY + """
                -- name: view
                TABLE old;
                -- name: routine
                SELECT id FROM orders WHERE due > month_ago();
                -- name: inlined
                SELECT id FROM old WHERE month_ago() < 'today';
                """, RANGE.formatted("day", "+00") + """
                -- name: view
                SELECT id FROM orders WHERE due <= current_date - 365;
                -- name: routine
                SELECT id FROM orders WHERE due > current_date - 31;
                -- name: inlined
                SELECT id FROM orders WHERE age(current_date, due) >= interval '1 year';
                """);

        assertThat(run.outcomes())
                .isEqualTo(Map.of("day", "different", "view", "different", "routine", "different", "inlined", "same"));
        assertThat(run.query("day").path("reason").asText()).contains("in the time zone ");
        assertThat(run.query("day").path("witness").asText()).startsWith("SET TIME ZONE '");
        assertThat(run.query("routine").path("reason").asText()).containsPattern("on \\w+day \\d{4}-\\d\\d-\\d\\d at ");
        assertThat(run.query("routine").path("witness").asText()).contains("-- Write TIMESTAMPTZ '");
    }

    @Test
    void aZoneThatTheWorkloadSetsIsTheOnlyOne() {
        Run run = compare(
                "SET TIME ZONE 'Asia/Tokyo';\n" + DAY + DAY.replace("day", "in_utc"),
                RANGE.formatted("day", "+09") + RANGE.formatted("in_utc", "+00"));

        assertThat(run.outcomes()).isEqualTo(Map.of("day", "same", "in_utc", "different"));
        assertThat(run.query("in_utc").path("reason").asText()).contains("in the time zone Asia/Tokyo");
    }

    @Test
    void theUsersOwnFunctionAgeIsNotTakenForTheBuiltInOne() {
        Run run = compare(
                "-- name: own\nSELECT id FROM orders o WHERE age(o) > 17;",
                "-- name: own\nSELECT id FROM orders WHERE id % 90 > 18;");

        assertThat(run.outcomes()).isEqualTo(Map.of("own", "different"));
        assertThat(run.query("own").path("reason").asText()).contains("a generated database of 1 row");
    }

    private Run compare(String original, String rewritten) {
        return Run.of(folder, "compare", "--db", database.url(), original, rewritten);
    }
}
