package dev.sqlverdict.postgres.copy;

import static dev.sqlverdict.postgres.copy.CopyFixture.rows;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.SandboxContents;
import dev.sqlverdict.engine.SandboxRequest;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.SandboxLogins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.snapshot.PostgresSnapshot;
import dev.sqlverdict.sandbox.SnapshotFile;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Copies one schema that has every kind of object, as a role that can only read. */
class EveryKindTest {
    private static final String PERSON = "\"Odd \"\"Schema\"\"\".\"Person?\"";
    private static final List<String> QUERIES = List.of(
            "SELECT * FROM " + PERSON,
            "SELECT id FROM " + PERSON + " WHERE id < 900",
            "SELECT mood::int FROM " + PERSON + " WHERE region ~=~ 3 AND nick = E'TAB\\t\"É\\\\2'",
            "SELECT count(*) FROM " + PERSON + " WHERE words @@ to_tsquery('tools.notes', 'aaa') AND tags @> '{t1}'",
            "SELECT tableoid::regclass, * FROM event WHERE day > '2020-12-01' AND region = 3",
            "SELECT tools.last_word(note) FROM remark JOIN event ON id = event",
            "SELECT * FROM by_region ORDER BY id",
            "TABLE animal",
            "TABLE stale",
            "SELECT count(*) FROM nothing",
            "SELECT reduced(), percent FROM rates()");
    private static final String STATISTICS = """
            SELECT schemaname, tablename, attname, inherited, null_frac, avg_width, n_distinct, most_common_vals, most_common_freqs,
                   histogram_bounds, correlation, most_common_elems, most_common_elem_freqs, elem_count_histogram
            FROM pg_stats WHERE tablename ~ 'Person|event|region|by_key'""";

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void aSnapshotGivesTheSameStructureAsItsSource(int major, @TempDir Path folder) {
        try (TestDatabase source = TestDatabase.create(major, Resource.text(getClass(), "every-kind.sql"));
                CopyFixture fixture = new CopyFixture()) {
            Path file = folder.resolve("snapshot.json");
            SnapshotFile.write(
                    PostgresSnapshot.take(
                            source.logins().runner(),
                            new SandboxRequest(List.of(), new SandboxContents.Empty(), folder, null, List.of()),
                            Progress.SILENT),
                    file);
            SandboxRequest request = new SandboxRequest(QUERIES, new SandboxContents.Empty(), folder, null, List.of());

            CopiedDatabase live = fixture.copy(source.logins().runner(), request);
            CopiedDatabase stored = DatabaseCopier.build(
                    BlueprintSanitizer.forReading(
                            SnapshotFile.read(file, PostgresSnapshot.class).source(), request),
                    new CopyGaps(),
                    TableFiller.NONE,
                    fixture.start(major),
                    request,
                    Progress.SILENT);

            String describe = Resource.text(getClass(), "describe.sql");
            assertThat(stored.mismatches()).isEqualTo(live.mismatches());
            assertSameLines(
                    rows(stored.logins().owner(), describe), rows(live.logins().owner(), describe));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {14, 18})
    void theCopyHasTheSameStructureRowsStatisticsAndPlans(int major) {
        try (TestDatabase source = TestDatabase.create(major, Resource.text(getClass(), "every-kind.sql"));
                CopyFixture fixture = new CopyFixture()) {
            source.execute("VACUUM");
            String describe = Resource.text(getClass(), "describe.sql");
            List<String> structure = rows(source.login(), describe);
            List<String> classes = rows(source.login(), "SELECT xmin, * FROM pg_class");

            CopiedDatabase copied = fixture.copy(
                    source.logins().runner(),
                    Stream.concat(
                                    QUERIES.stream(),
                                    Stream.of("CALL tidy(1)", "TABLE unfilled", "SELEC ) 'oops", "TABLE absent"))
                            .toArray(String[]::new));

            Login copy = copied.logins().runner();
            assertThat(copied.mismatches()).allMatch(mismatch -> mismatch.contains("JIT"));
            assertSameLines(rows(onUsualPath(copied.logins().administrator()), describe), structure);
            assertSameLines(rows(copy, STATISTICS), rows(source.login(), STATISTICS));
            for (String query : QUERIES) {
                assertThat(copied.obstacle(query)).isEmpty();
                assertThat(rows(copy, query)).as(query).isNotEmpty().isEqualTo(rows(source.login(), query));
                assertThat(rows(copy, "EXPLAIN (COSTS OFF) " + query))
                        .isEqualTo(rows(source.login(), "EXPLAIN (COSTS OFF) " + query));
            }
            assertThat(rows(copy, "EXPLAIN ANALYZE " + QUERIES.get(1)))
                    .anyMatch(line -> line.contains("Heap Fetches: 0"));
            assertThat(rows(source.login(), "SELECT xmin, * FROM pg_class")).isEqualTo(classes);
            assertThat(rows(source.login(), describe)).isEqualTo(structure);

            SandboxLogins empty = copied.createEmptyDatabase();
            assertSameLines(rows(onUsualPath(empty.administrator()), describe), structure);
            assertThat(rows(empty.runner(), "SELECT id FROM event UNION SELECT legs FROM stale"))
                    .isEmpty();
            assertThat(rows(empty.runner(), STATISTICS)).isEmpty();
            assertThatThrownBy(() -> rows(
                            onUsualPath(empty.administrator()),
                            "INSERT INTO event (day, region) VALUES ('2021-05-05', 1) RETURNING id"))
                    .hasMessageContaining("foreign key");
        }
    }

    private static void assertSameLines(List<String> actual, List<String> expected) {
        assertThat(Sets.symmetricDifference(Set.copyOf(actual), Set.copyOf(expected)))
                .isEmpty();
        assertThat(actual).hasSameSizeAs(expected);
    }

    /** The sandbox's administrator has none of the user's schemas on its path. */
    private static Login onUsualPath(Login login) {
        return () -> {
            Session session = login.open();
            session.execute("SET search_path = public");
            return session;
        };
    }
}
