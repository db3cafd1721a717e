package dev.sqlverdict.postgres.shape;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.testing.Run;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.ValueSource;

class ShapedTest {
    static final List<String> COUNTED = Stream.of(
                    "purchase WHERE id = 12345",
                    "purchase WHERE customer_id = 1234",
                    "purchase WHERE customer_id = 1",
                    "purchase WHERE status = 'open'",
                    "purchase WHERE status IN ('open', 'absent')",
                    "purchase WHERE note ILIKE '%chargeback%'",
                    "purchase WHERE note IS NULL",
                    "purchase WHERE data @> '{\"error\": \"fraud\"}'",
                    "purchase WHERE tags @> '{gift}'",
                    "purchase WHERE price BETWEEN 100 AND 300",
                    "purchase WHERE placed >= '2024-06-01' AND placed < '2024-06-08'",
                    "purchase WHERE placed::date = '2024-03-15'",
                    "staff WHERE badge BETWEEN 640516100 AND 640516400",
                    "ticket WHERE id > 7000500",
                    "ticket WHERE stars >= 4",
                    "customer WHERE lower(mail) LIKE 'user42@%'",
                    "customer WHERE city = 'city3' AND zone = 'zone3'")
            .map(from -> "SELECT count(*) FROM " + from)
            .toList();
    private static final String THROUGH_FUNCTION = "SELECT * FROM quiet";
    private static final String VOLATILE = "SELECT * FROM customer WHERE pg_try_advisory_lock(id)";
    private static final String[] MARKERS = {
        "marker",
        "731942587",
        "918273645",
        "55443327",
        "8675309.17",
        "4242.43",
        "1903-07-19",
        "1931-03-17",
        "29.123457",
        "deadbeef",
        "640512001",
        "640517000",
        "9000000",
        "70000000",
        "86421357",
        "1961-04-12",
        "1989-11-09"
    };

    private static TestDatabase source;
    private static GeneratedCopy copy;

    @BeforeAll
    static void generate() {
        source = TestDatabase.create(Resource.text(ShapedTest.class, "skewed.sql"));
        copy = new GeneratedCopy(
                source.login(),
                calls -> new SandboxContents.Shaped(calls, calls, 1),
                Stream.concat(COUNTED.stream(), Stream.of(THROUGH_FUNCTION, VOLATILE))
                        .toList());
    }

    @AfterAll
    static void stop() {
        copy.close();
        source.close();
    }

    @ParameterizedTest
    @FieldSource("COUNTED")
    void aConditionSelectsAsMuchAsOnTheSource(String query) {
        assertThat(copy.number(query)).isCloseTo(GeneratedCopy.number(source.login(), query), withinPercentage(35));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*) FROM purchase",
                "SELECT count(*) FROM ticket",
                "SELECT count(DISTINCT stars) FROM ticket",
                "SELECT count(DISTINCT customer_id) FROM purchase",
                "SELECT count(*) FROM purchase GROUP BY customer_id ORDER BY 1 DESC OFFSET 1",
                "SELECT count(*) FROM purchase GROUP BY token ORDER BY 1 DESC",
                "SELECT count(DISTINCT status) FROM purchase",
                "SELECT avg(length(note)) FROM purchase",
                "SELECT pg_relation_size('purchase')",
                "SELECT corr(id, extract(epoch FROM placed)::float8) FROM purchase",
                "SELECT n_distinct::text::jsonb -> '3, 4' FROM pg_stats_ext"
            })
    void volumesAndDistributionsAreTheSources(String query) {
        assertThat(copy.number(query)).isCloseTo(GeneratedCopy.number(source.login(), query), withinPercentage(10));
    }

    @Test
    void thePlannerHasTheSourcesFiguresAndNotAFreshSamples() {
        String figures = """
                SELECT string_agg(concat_ws(' ', attname, null_frac, avg_width, correlation, most_common_freqs), ', ' ORDER BY attname)
                FROM pg_stats WHERE tablename = 'purchase' AND attname NOT IN ('note', 'data', 'tags')""";

        try (Session session = source.login().open()) {
            assertThat(copy.texts(figures)).containsExactly(session.text(figures));
        }
    }

    @Test
    void referencesHold() {
        assertThatCode(copy::validate).doesNotThrowAnyException();
    }

    @Test
    void onlyAPlanThatIsNotTheSourcesIsInDoubt() {
        String lookup = COUNTED.get(0);

        assertThat(copy.doubt(lookup)).isEmpty();
        assertThat(copy.doubt(lookup, new Change.Setting("", "enable_indexscan", "off")))
                .hasValueSatisfying(doubt -> assertThat(doubt).contains("--data real"));
        assertThat(copy.copied.mismatches()).contains("18 of 18 plans match the source's.");
    }

    @Test
    void aJoinThatFindsNoRowsIsInDoubt() {
        String join = "SELECT 1 FROM customer a JOIN customer b ON a.id = b.id + %d";

        assertThat(copy.doubt(join.formatted(0))).isEmpty();
        assertThat(copy.doubt(join.formatted(1_000_000_000)))
                .hasValueSatisfying(doubt -> assertThat(doubt).contains("finds no shaped rows"));
    }

    @Test
    void theSourceRunsNoFunctionOfTheUsersAndNoVolatileOne() {
        assertThat(copy.shape.plans())
                .extracting(DataShape.SourcePlan::statement)
                .doesNotContain(THROUGH_FUNCTION);
        assertThat(copy.shape.tables().stream().flatMap(table -> table.selectivities().stream()))
                .filteredOn(selectivity -> selectivity.condition().contains("advisory"))
                .extracting(Selectivity::share)
                .containsExactly(Selectivity.UNKNOWN);
        assertThat(copy.doubt(THROUGH_FUNCTION)).isEmpty();
        assertThat(copy.copied.mismatches()).anyMatch(note -> note.startsWith("1 of 19 plans were not checked"));
    }

    @Test
    void noMarkerIsInTheShapeOrInACopy() throws IOException {
        assertThat(new ObjectMapper().writeValueAsString(copy.shape))
                .contains("open")
                .doesNotContain(MARKERS);
        try (GeneratedCopy synthetic = new GeneratedCopy(source.login(), SandboxContents.Synthetic::new, COUNTED)) {
            for (GeneratedCopy each : List.of(copy, synthetic)) {
                for (String relation :
                        List.of("customer", "purchase", "office", "staff", "pg_statistic", "pg_stats_ext")) {
                    assertThat(each.texts("SELECT t::text FROM " + relation + " t"))
                            .isNotEmpty()
                            .noneMatch(row -> Arrays.stream(MARKERS).anyMatch(row::contains));
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"shaped, improved", "synthetic, unproven"})
    void tuneAdvisesWithoutAMarkerInItsReports(String rung, String outcome, @TempDir Path folder) {
        Run run = Run.of(
                folder,
                "tune",
                "--db",
                source.url(),
                "--data",
                rung,
                "-- name: q\nSELECT * FROM purchase WHERE code = 1313");

        assertThat(run.outcomes()).containsEntry("q", outcome);
        assertThat(Stream.of(run.output(), run.errors(), run.file("report.json"), run.file("proposal.sql")))
                .allSatisfy(text -> assertThat(text).doesNotContain(MARKERS));
    }
}
