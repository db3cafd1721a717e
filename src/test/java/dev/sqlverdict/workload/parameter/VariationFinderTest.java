package dev.sqlverdict.workload.parameter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.access.PostgresAccessReader;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.testing.TestDatabase;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.ValueVariation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class VariationFinderTest {
    private static TestDatabase database;
    private static PostgresRunner runner;
    private static VariationFinder variations;

    @BeforeAll
    static void create() {
        database = TestDatabase.create("""
                CREATE TABLE posts (id int PRIMARY KEY, author_id int, shard_id int, state text, tag text);
                INSERT INTO posts
                SELECT g, CASE WHEN g % 2 = 0 THEN 7 WHEN g % 10 = 1 THEN g % 300 ELSE 1000 + g END, g % 100,
                       CASE WHEN g % 50 = 0 THEN 'draft' ELSE 'live' END,
                       CASE WHEN g % 3 = 0 THEN 'it''s; -- \\' ELSE 't' || g END
                FROM generate_series(1, 10000) g;
                CREATE VIEW articles AS SELECT id, author_id AS writer FROM posts;
                ANALYZE posts;
                """);
        runner = new PostgresRunner(database.logins().runner());
        try (Session session = database.login().open()) {
            variations = new VariationFinder(runner, new PostgresAccessReader(runner), CatalogReader.read(session));
        }
    }

    @AfterAll
    static void drop() {
        runner.close();
        database.close();
    }

    @Test
    void changesTheComparedLiteralAndNoOtherOfTheSameValue() {
        String sql = "SELECT 11 FROM posts p WHERE p.author_id = 11 AND shard_id = 11 LIMIT 11";
        List<ValueVariation> found = of(sql);
        assertThat(found).hasSize(2);
        assertThat(found.get(0).label()).isEqualTo("author_id = 7");
        assertThat(found.get(0).apply(Call.of(sql)).sql())
                .isEqualTo("SELECT 11 FROM posts p WHERE p.author_id = 7 AND shard_id = 11 LIMIT 11");
    }

    @Test
    void leavesUniqueUniformAndStatusLikeColumnsAlone() {
        assertThat(of("SELECT * FROM posts WHERE id = 5 OR shard_id = 3 OR state = 'draft'"))
                .isEmpty();
    }

    @Test
    void followsTheValueIntoARewrite() {
        ValueVariation variation =
                of("SELECT id FROM articles WHERE writer = 1003").get(0);
        assertThat(variation
                        .apply(Call.of("SELECT id FROM posts p WHERE 1003 = p.author_id OR author_id IN (1003)"))
                        .sql())
                .isEqualTo("SELECT id FROM posts p WHERE 7 = p.author_id OR author_id IN (7)");
        assertThatThrownBy(() -> variation.apply(Call.of("SELECT id FROM posts WHERE author_id BETWEEN 1003 AND 1003")))
                .isInstanceOf(StatementFailure.class);
    }

    @Test
    void givesAPlaceholderAValueThatStaysText() {
        Statement statement = new Statement(
                "q", "SELECT count(*) FROM posts WHERE tag = :tag", 1, 1, List.of(Map.of(":tag", "'t1'")));
        Call call = variations
                .of(statement)
                .get(0)
                .apply(statement.calls(Proposal.NONE).get(0));
        List<String> counts = new ArrayList<>();
        runner.rows(call, Duration.ofSeconds(5), row -> counts.add(String.valueOf(row.get(0))));
        assertThat(call.sql()).isEqualTo(statement.sql());
        assertThat(counts).containsExactly("3333");
    }

    @Test
    void takesTheMostSkewedColumnFirstAndStopsAtFour() {
        assertThat(
                        of(
                                "SELECT * FROM posts a, posts b WHERE a.tag = 't1' AND a.author_id = 1003 AND b.author_id = 1005"))
                .hasSize(4)
                .allMatch(variation -> variation.label().startsWith("author_id"));
    }

    private static List<ValueVariation> of(String sql) {
        return variations.of(Statement.of("q", sql));
    }
}
