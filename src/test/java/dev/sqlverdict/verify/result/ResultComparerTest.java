package dev.sqlverdict.verify.result;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.evidence.ResultComparison.Outcome;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.testing.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultComparerTest {
    private static TestDatabase database;
    private static PostgresRunner runner;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        database = TestDatabase.create("""
                CREATE TABLE t AS SELECT n AS id, n / 10 AS tens, n % 3 AS kind, sqrt(n)::float8 * 1e-3 AS weight FROM generate_series(0, 99) n;
                """);
        runner = new PostgresRunner(database.logins().runner());
    }

    @AfterAll
    static void stop() {
        runner.close();
        database.close();
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            rows in any order            | SAME      | SELECT id FROM t | SELECT id FROM t ORDER BY id DESC
            a duplicate for another row  | DIFFERENT | VALUES (1), (1), (2) | VALUES (1), (2), (2)
            a missing row                | DIFFERENT | SELECT id FROM t | SELECT id FROM t WHERE id > 0
            NULL for empty text          | DIFFERENT | SELECT NULL::text AS a | SELECT ''::text AS a
            NULL for its own spelling    | DIFFERENT | SELECT NULL::text AS a | SELECT '\\N'::text AS a
            another column name          | DIFFERENT | SELECT id FROM t | SELECT id AS key FROM t
            another column type          | DIFFERENT | SELECT id FROM t | SELECT id::bigint FROM t
            another order                | DIFFERENT | SELECT id FROM t ORDER BY id | SELECT id FROM t ORDER BY id DESC
            ties in another order        | SAME      | SELECT id, tens FROM t ORDER BY tens | SELECT id, tens FROM t ORDER BY tens, id DESC
            ties on a hidden key         | SAME      | SELECT id FROM t ORDER BY tens DESC NULLS LAST | SELECT id FROM t ORDER BY tens DESC, kind, -id
            disorder on a hidden key     | DIFFERENT | SELECT id FROM t ORDER BY tens | SELECT id FROM t ORDER BY kind
            ties on a position           | SAME      | SELECT tens, id FROM t UNION ALL SELECT 3, 1 ORDER BY 1 | SELECT tens, id FROM t UNION ALL SELECT 3, 1 ORDER BY 1, 2 DESC
            an alias hides a column      | DIFFERENT | SELECT -id AS tens FROM t ORDER BY tens | SELECT -id AS tens FROM t ORDER BY t.tens DESC, id
            a limit through ties         | SAME      | SELECT id FROM t ORDER BY tens LIMIT 15 | SELECT id FROM t ORDER BY tens, id DESC LIMIT 15
            a limit beyond the ties      | DIFFERENT | SELECT id FROM t ORDER BY tens LIMIT 15 | SELECT id FROM t WHERE tens <> 1 ORDER BY id LIMIT 15
            an offset through ties       | SAME      | SELECT id FROM t ORDER BY tens OFFSET 25 ROWS FETCH FIRST 10 ROWS ONLY | SELECT id FROM t ORDER BY tens, id DESC LIMIT 10 OFFSET 25
            another offset               | DIFFERENT | SELECT id FROM t ORDER BY tens LIMIT 10 OFFSET 25 | SELECT id FROM t ORDER BY tens, id LIMIT 10 OFFSET 26
            a limit without order        | SAME      | SELECT id FROM t WHERE kind = 1 LIMIT 3 | SELECT id FROM t WHERE kind = 1 ORDER BY id DESC LIMIT 3
            a limit with foreign rows    | DIFFERENT | SELECT id FROM t WHERE kind = 1 LIMIT 3 | SELECT id FROM t WHERE kind = 2 LIMIT 3
            a row used twice             | DIFFERENT | SELECT id FROM t LIMIT 2 | SELECT 7 AS id UNION ALL SELECT 7
            ties of an aggregate         | SAME      | WITH u AS (SELECT * FROM t) SELECT tens FROM u GROUP BY tens ORDER BY count(*) LIMIT 2 | SELECT DISTINCT tens FROM t ORDER BY tens DESC LIMIT 2
            a keyword in the select list | SAME      | SELECT id IS DISTINCT FROM 1 AS limit, id FROM t ORDER BY tens | SELECT id <> 1 AS limit, id FROM t ORDER BY tens, -id
            another order of summation   | SAME      | SELECT kind, sum(weight ORDER BY id) FROM t GROUP BY 1 | SELECT kind, sum(weight ORDER BY -id) FROM t GROUP BY 1 ORDER BY 1 DESC
            another sum                  | DIFFERENT | SELECT sum(weight) FROM t | SELECT sum(weight) * 1.000001 AS sum FROM t
            infinity for a large number  | DIFFERENT | SELECT 'Infinity'::float8 | SELECT 1e308::float8
            another scale                | SAME      | VALUES (1.50), (100) | VALUES (100.0), (1.5)
            another magnitude            | DIFFERENT | VALUES (100::numeric) | VALUES (1.00)
            a query that disagrees with itself | INCONCLUSIVE | SELECT random() | SELECT random() AS random
            """)
    void comparesAsTheOriginalPromises(String title, Outcome expected, String original, String rewritten) {
        assertThat(compare(original, rewritten).outcome()).as(title).isEqualTo(expected);
    }

    @Test
    void aDifferenceIsLocatedWithoutQuotingAValue() {
        assertThat(compare(
                                "SELECT id, 'secret' AS word FROM t ORDER BY id",
                                "SELECT id, CASE id WHEN 4 THEN 'other' ELSE 'secret' END AS word FROM t ORDER BY id")
                        .detail())
                .isEqualTo("the rows or their order differ, first at row 5 in column word");
    }

    @Test
    void resultsLargerThanMemoryAllowsAreSortedOnDiskAndLeaveNoFile() {
        String rows = "SELECT n, md5(n::text) FROM generate_series(%s) n";
        assertThat(compare(rows.formatted("1, 250000"), rows.formatted("250000, 1, -1"))
                        .outcome())
                .isEqualTo(Outcome.SAME);
        assertThat(compare(rows.formatted("1, 250000"), rows.formatted("250001, 2, -1"))
                        .outcome())
                .isEqualTo(Outcome.DIFFERENT);
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anyTieBreakIsAllowedAndAnyOtherGroupIsNot() {
        Random random = new Random(7);
        for (int trial = 0; trial < 40; trial++) {
            int offset = random.nextInt(80);
            String page = " LIMIT " + (1 + random.nextInt(15)) + " OFFSET ";
            String original = "SELECT id FROM t ORDER BY tens" + page + offset;
            String shuffled = "SELECT id FROM t ORDER BY tens, md5(id || '" + trial + "')" + page;
            assertThat(compare(original, shuffled + offset).outcome())
                    .as(original)
                    .isEqualTo(Outcome.SAME);
            assertThat(compare(original, shuffled + (offset + 10)).outcome())
                    .as(original)
                    .isEqualTo(Outcome.DIFFERENT);
        }
    }

    private ResultComparison compare(String original, String rewritten) {
        return new ResultComparer(folder)
                .compare(runner, Call.of(original), Call.of(rewritten), Duration.ofSeconds(60));
    }
}
