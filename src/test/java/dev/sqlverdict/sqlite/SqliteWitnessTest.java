package dev.sqlverdict.sqlite;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.sqlverdict.testing.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The tables are empty, so each difference takes a witness. */
class SqliteWitnessTest {
    private static final String PAIRS = """
            different | text in an integer column | SELECT id FROM users WHERE age + 1 > 30 | SELECT id FROM users WHERE age > 29
            different | a fraction in an integer column | SELECT id FROM users WHERE age > 29 | SELECT id FROM users WHERE age >= 30
            same      | no fraction in a strict table | SELECT id FROM orders WHERE cents > 29 | SELECT id FROM orders WHERE cents >= 30
            different | lost affinity | SELECT id FROM users WHERE age = '5' | SELECT id FROM users WHERE +age = '5'
            different | no affinity | SELECT id FROM users WHERE CAST(extra AS TEXT) = '5' | SELECT id FROM users WHERE extra = '5'
            different | a number as text | SELECT id FROM users | SELECT CAST(id AS TEXT) AS id FROM users
            different | LIKE ignores case | SELECT id FROM users WHERE email LIKE 'ab%' | SELECT id FROM users WHERE email >= 'ab' AND email < 'ac'
            different | GLOB does not | SELECT id FROM users WHERE email LIKE 'ab%' | SELECT id FROM users WHERE email GLOB 'ab*'
            different | a column's collation | SELECT id FROM users WHERE nick = 'ann' | SELECT id FROM users WHERE nick || '' = 'ann'
            different | the left collation | SELECT a.id FROM users a JOIN users b ON a.nick = b.email | SELECT a.id FROM users a JOIN users b ON b.email = a.nick
            different | NULLs come first | SELECT min(age) AS a FROM users HAVING count(*) | SELECT age AS a FROM users ORDER BY age LIMIT 1
            same      | and last when descending | SELECT max(age) AS a FROM users HAVING count(*) | SELECT age AS a FROM users ORDER BY age DESC LIMIT 1
            different | a bare column | SELECT cents, max(id) AS m FROM orders GROUP BY user_id | SELECT max(cents) AS cents, max(id) AS m FROM orders GROUP BY user_id
            different | one more bare column | SELECT DISTINCT user_id, cents FROM orders | SELECT user_id, cents FROM orders GROUP BY user_id
            different | the order of rowids | SELECT id FROM orders ORDER BY id LIMIT 5 | SELECT id FROM orders LIMIT 5
            different | a lost tie-breaker | SELECT id FROM orders ORDER BY status, id | SELECT id FROM orders ORDER BY status
            different | one lost in a window | SELECT id, row_number() OVER (ORDER BY status, id) AS n FROM orders | SELECT id, row_number() OVER (ORDER BY status) AS n FROM orders
            same      | a needless one | SELECT id FROM orders ORDER BY id, status | SELECT id FROM orders ORDER BY id
            different | integer division | SELECT avg(cents) AS a FROM orders | SELECT sum(cents) / count(*) AS a FROM orders
            same      | a sum in another order | SELECT avg(ratio) AS a FROM orders | SELECT sum(ratio) / count(ratio) AS a FROM orders
            different | NOT IN and NULL | SELECT [Id] FROM [Order Desk] WHERE "Index" NOT IN (SELECT age FROM users) | SELECT Id FROM [Order Desk] WHERE NOT EXISTS (SELECT 1 FROM users WHERE age = [Index])
            different | a bound | SELECT id FROM orders WHERE cents + 0 > ?1 | SELECT id FROM orders WHERE cents + 0 >= ?1
            same      | a view | SELECT id FROM open_orders WHERE cents > 5 | SELECT o.id FROM orders o JOIN users u ON u.id = user_id WHERE status = 'open' AND cents > 5
            different | a key that nothing enforces | SELECT id FROM open_orders | SELECT id FROM orders WHERE status = 'open'
            different | a leap year | SELECT id FROM users WHERE joined > date('now', '-1 year') | SELECT id FROM users WHERE joined > date('now', '-365 days')
            different | another month | SELECT id FROM users WHERE strftime('%Y-%m', joined) < strftime('%Y-%m') | SELECT id FROM users WHERE strftime('%Y-%m', joined) < strftime('%Y-01', CURRENT_DATE)
            different | local time | SELECT id FROM users WHERE date(joined, 'localtime') = '2024-03-15' | SELECT id FROM users WHERE date(joined) = '2024-03-15'
            different | the local day | SELECT date('now', 'localtime') AS d | SELECT CURRENT_DATE AS d
            same      | the clock in a view | SELECT id FROM recent_users | SELECT id FROM users WHERE joined > datetime(CURRENT_TIMESTAMP, '-1 month')
            different | a month in a view | SELECT id FROM recent_users | SELECT id FROM users WHERE joined > datetime('now', '-31 days')
            different | a sum at its bound | SELECT user_id FROM orders WHERE cents < 90 GROUP BY 1 HAVING sum(cents) > 200 | SELECT user_id FROM orders WHERE cents < 90 GROUP BY 1 HAVING sum(cents) >= 200
            same      | a write | DELETE FROM orders WHERE user_id NOT IN (SELECT id FROM users WHERE age > 5) AND user_id > 0 | DELETE FROM orders WHERE user_id > 0 AND NOT EXISTS (SELECT 1 FROM users u WHERE u.id = user_id AND age > 5)
            different | a write to more rows | UPDATE orders SET cents = 0 WHERE cents > 29 | UPDATE orders SET cents = 0 WHERE cents >= 29
            different | an update that changes nothing | UPDATE orders SET cents = 5 WHERE id > 3 | UPDATE orders SET cents = 5 WHERE id > 3 AND cents <> 5
            different | another value | UPDATE orders SET cents = 5 WHERE id > 3 | UPDATE orders SET cents = 6 WHERE id > 3
            same      | a JSON path | SELECT id FROM users WHERE json_extract(email, '$.a.b[2]') = 300 | SELECT id FROM users WHERE email ->> '$.a.b[2]' = 300
            different | a JSON bound | SELECT id FROM users WHERE json_extract(email, '$."a b"') > 300 | SELECT id FROM users WHERE json_extract(email, '$."a b"') >= 300
            different | repeated elements | SELECT u.id FROM users u, json_each(u.email, '$.tags') e WHERE e.value = 7 | SELECT id FROM users WHERE EXISTS (SELECT 1 FROM json_each(email, '$.tags') WHERE value = 7)
            same      | a key of an element | SELECT u.id FROM users u, json_each(u.email) e WHERE json_extract(e.value, '$.sku') = 'k9' | SELECT u.id FROM users u JOIN json_each(u.email) e ON e.value ->> 'sku' = 'k9'
            same      | constants | SELECT 1 + 1 AS n | SELECT 2 AS n
            """;

    @TempDir
    static Path folder;

    private static Path file;
    private static Run run;

    static List<List<String>> pairs() {
        return PAIRS.lines().map(Splitter.on(" | ").trimResults()::splitToList).toList();
    }

    @BeforeAll
    static void compare() {
        file = App.made(
                folder,
                App.SCHEMA
                        + "CREATE VIEW recent_users AS SELECT id FROM users WHERE joined > datetime('now', '-1 month');");
        IntFunction<String> side = part -> pairs().stream()
                .map(pair -> "-- name: " + pair.get(1) + "\n" + pair.get(part) + ";\n")
                .collect(joining());
        run = Run.of(folder, "compare", "--db", file.toString(), side.apply(2), side.apply(3));
    }

    @ParameterizedTest
    @MethodSource("pairs")
    void tellsWhetherTheyDiffer(List<String> pair) {
        assertThat(run.outcomes().get(pair.get(1)))
                .as(run.query(pair.get(1)).toString())
                .isEqualTo(pair.get(0));
    }

    @Test
    void aForeignKeyHoldsWhereTheWorkloadHasItEnforced() {
        Run enforced = Run.of(
                folder,
                "compare",
                "--db",
                file.toString(),
                "PRAGMA foreign_keys = ON;\nSELECT id FROM open_orders;\n",
                "SELECT id FROM orders WHERE status = 'open';\n");

        assertThat(enforced.outcomes().values()).containsExactly("same");
        assertThat(enforced.output()).doesNotContain("PRAGMA foreign_keys = ON");
        assertThat(run.output()).contains("start the workload with PRAGMA foreign_keys = ON");
    }

    @Test
    void writesWitnessesThatLoad() {
        JsonNode witness = run.query("NOT IN and NULL").path("witness");
        assertThat(witness.toString()).contains("INSERT INTO");
        App.run(
                file,
                witness.isArray() ? witness.valueStream().map(JsonNode::asText).collect(joining()) : witness.asText());
    }
}
