package dev.sqlverdict.privacy.select;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.run.PostgresRunner;
import dev.sqlverdict.privacy.PrivacyGate;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FreeSelectTest {
    private static final String SETUP = """
            CREATE TABLE people (id int PRIMARY KEY, email text, city text, salary int, born date, active boolean, boss int, tags jsonb);
            INSERT INTO people
            SELECT 770000 + g, 'marker' || g || '@example.com', CASE WHEN g <= 3 THEN 'markerton' ELSE 'markerville' END,
                   880000 + g * 2, DATE '1971-01-01' + g, g % 2 = 0, 770000 + nullif(g / 2, 0), '{"marker": 1}'
            FROM generate_series(1, 40) g;
            CREATE TABLE orders (id int PRIMARY KEY, person int REFERENCES people, total numeric);
            INSERT INTO orders SELECT 990000 + g, 770001 + g % 10, 550000 + g FROM generate_series(1, 200) g;
            CREATE FUNCTION secret() RETURNS text STABLE LANGUAGE sql AS 'SELECT min(email) FROM people';
            CREATE FUNCTION secrets() RETURNS SETOF people STABLE LANGUAGE sql AS 'SELECT * FROM people';
            CREATE VIEW slow AS SELECT id FROM people WHERE pg_sleep(1) IS NOT NULL;
            ANALYZE""";
    private static final String MARKERS = "(?is).*(marker|7700\\d\\d|8800\\d\\d|990\\d{3}|1971|people|salary).*";

    private final TestDatabase database = TestDatabase.create(SETUP);
    private final PostgresRunner runner = new PostgresRunner(database.login());
    private final Catalog catalog = catalog();
    private PrivacyGate gate = new PrivacyGate(Rung.REAL, false);
    private FreeSelect select = new FreeSelect(gate, Rung.REAL);

    private Catalog catalog() {
        try (Session session = database.login().open()) {
            return CatalogReader.read(session);
        }
    }

    @BeforeEach
    void onAMaskedRealCopy() {
        on(Rung.REAL, false);
    }

    @AfterAll
    void close() {
        runner.close();
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM people",
                "SELECT DISTINCT city FROM people WHERE active AND boss IS NOT NULL ORDER BY 1",
                "SELECT min(email), max(salary), string_agg(city, ','), array_agg(id), percentile_cont(0.5) WITHIN GROUP (ORDER BY salary) FROM people",
                "SELECT upper(email) || '!', salary + 5, coalesce(city, 'none'), tags ->> 'marker', salary * 1, salary::text FROM people",
                "SELECT p.city, o.total FROM people p LEFT JOIN orders o ON o.person = p.id WHERE p.born > DATE '1971-01-05' AND p.email LIKE '%marker1%'",
                "WITH ranked AS (SELECT person, total, row_number() OVER (PARTITION BY person ORDER BY total DESC) AS place FROM orders) SELECT * FROM ranked WHERE place <= 2",
                "WITH RECURSIVE chain AS (SELECT id, 1 AS depth FROM people WHERE boss IS NULL UNION ALL SELECT p.id, depth + 1 FROM people p JOIN chain c ON p.boss = c.id) SELECT * FROM chain",
                "SELECT lag(salary) OVER (ORDER BY id), sum(salary) OVER (ORDER BY id), avg(salary) OVER (ORDER BY id ROWS 12 PRECEDING) FROM people",
                "SELECT date_trunc('month', born), to_char(born, 'YYYY') FROM people GROUP BY 1, 2 HAVING count(*) > 5",
                "SELECT id FROM people p WHERE EXISTS (SELECT 1 FROM orders WHERE person = p.id) UNION SELECT person FROM orders",
                "SELECT (SELECT salary FROM people ORDER BY id LIMIT 1), (SELECT sum(salary) FROM people q WHERE q.id = p.id) FROM people p",
                "SELECT sum(salary * 0 + 880002), count(*) * 0 + 880002 FROM people",
                "SELECT avg(salary) FROM people JOIN orders ON person = people.id GROUP BY people.id",
                "SELECT sum(CASE WHEN id = 770001 THEN salary ELSE 0 END), sum(salary) FILTER (WHERE id = 770001) FROM people",
                "WITH each AS (SELECT id, sum(salary) AS paid FROM people GROUP BY id) SELECT paid FROM each",
            })
    void anHonestQueryPassesAndShowsNoCell(String sql) {
        assertThat(run(gate.sql(sql).text())).contains("rows").doesNotMatch(MARKERS);
    }

    @Test
    void aCellsTokenFindsItsRowAgain() {
        String email = rows("SELECT email FROM people ORDER BY id LIMIT 1").get(0);
        String id = rows("SELECT id FROM people ORDER BY id LIMIT 1").get(0);

        assertThat(rows("SELECT id FROM people WHERE email = '" + email + "'")).containsExactly(id);
        assertThat(rows("SELECT email FROM people WHERE id IN (" + id + ")")).containsExactly(email);
        assertThat(rows("SELECT min(id) FROM people")).containsExactly(id);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT count(*), sum(salary) FROM people GROUP BY city ORDER BY city",
                "WITH cities AS (SELECT city, count(*) AS size, sum(salary) AS paid FROM people GROUP BY city) SELECT size, paid FROM cities ORDER BY city",
                "SELECT * FROM (SELECT count(*) AS size, sum(salary) AS paid FROM people GROUP BY city) cities ORDER BY 1",
                "SELECT (SELECT count(*) FROM people p WHERE p.city = c.city), (SELECT sum(salary) FROM people p WHERE p.city = c.city) FROM (SELECT DISTINCT city FROM people) c ORDER BY city",
                "SELECT DISTINCT ON (city) count(*) OVER (PARTITION BY city), sum(salary) OVER (PARTITION BY city) FROM people ORDER BY city",
                "SELECT count(*), sum(salary) FROM people WHERE boss IS NULL UNION ALL SELECT count(*), sum(salary) FROM people WHERE city = (SELECT max(city) FROM people)",
            })
    void anAggregateOverFewerThanTenRowsIsWithheld(String sql) {
        assertThat(rows(sql)).containsExactly("withheld | withheld", "37 | 32561628");
    }

    @Test
    void aGroupsShareOfTheWholeIsShown() {
        assertThat(
                        rows(
                                "SELECT round(100.0 * count(*) / sum(count(*)) OVER (), 1), sum(sum(total)) OVER () FROM orders GROUP BY person"))
                .hasSize(10)
                .containsOnly("10.0 | 110020100");
    }

    @Test
    void tenRowsAreEnough() {
        String query = "SELECT count(*) FROM (SELECT id FROM people LIMIT %d) some_people";

        assertThat(rows(query.formatted(9))).containsExactly("withheld");
        assertThat(rows(query.formatted(10))).containsExactly("10");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM people WHERE email = 'marker1@example.com'",
                "SELECT id FROM people WHERE id = 1",
                "SELECT id FROM people WHERE 880002 IN (salary)",
                "SELECT id FROM people WHERE email LIKE 'm%'",
                "SELECT id FROM people WHERE length(email) > 3",
                "SELECT id FROM people WHERE salary - 880002 = salary - salary",
                "SELECT id FROM people WHERE salary = (SELECT 880002)",
                "SELECT id FROM people WHERE salary = (id - id + 1) * 880002",
                "SELECT id FROM people WHERE city = to_char(born, '\"markerton\"')",
                "SELECT id FROM people WHERE tags -> 'marker' IS NULL",
                "SELECT id FROM people WHERE starts_with(email, 'm')",
                "SELECT p.id FROM people p JOIN orders o ON o.total BETWEEN 5 AND 6",
                "SELECT city FROM people GROUP BY city HAVING max(salary) > 880002",
                "SELECT CASE city WHEN 'markerton' THEN id END FROM people",
                "SELECT count(*) FILTER (WHERE salary > 880002) FROM people",
                "SELECT count(nullif(salary, 880002)) FROM people",
                "SELECT id FROM people ORDER BY abs(salary - 880002)",
                "SELECT id FROM people ORDER BY salary = 880002",
                "SELECT count(*) FROM people GROUP BY salary / 880002",
                "SELECT count(DISTINCT replace(city, 'ton', 'ville')) FROM people",
                "SELECT count(*) OVER (ORDER BY salary RANGE 2 PRECEDING) FROM people",
                "SELECT id / (salary - 880002) FROM people",
                "SELECT city FROM people INTERSECT SELECT 'markerton'",
                "WITH guess AS (SELECT 'markerton' AS city) SELECT id FROM people JOIN guess USING (city)",
                "WITH RECURSIVE up AS (SELECT 880001 AS n UNION ALL SELECT n + 1 FROM up WHERE n < 880003) SELECT id FROM people, up WHERE salary = n",
                "SELECT id FROM (SELECT id, salary, row_number() OVER () AS n FROM people) numbered WHERE salary = n",
            })
    void aGuessCannotBeConfirmedOnRealRows(String sql) {
        assertThat(refusal(named(sql))).contains("only with tokens that were shown to you");
    }

    @Test
    void aGuessIsRefusedEvenIfItsValueHasAToken() {
        rows("SELECT city FROM people");

        assertThat(refusal(named("SELECT id FROM people WHERE city = 'markerton'")))
                .contains("only with tokens");
    }

    @Test
    void aCellsTokenCannotBeReadOffACount() {
        String id = rows("SELECT min(id) FROM people").get(0);

        assertThat(refusal(
                        named("SELECT n FROM (SELECT row_number() OVER () AS n FROM orders) numbered WHERE n = " + id)))
                .contains("only with tokens");
        assertThat(refusal(named("SELECT count(*) FROM (SELECT id FROM orders LIMIT " + id + ") firsts")))
                .contains("plain number");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'orders'::regclass", "regclass 'orders'"})
    void aGuessedNameCannotBeConfirmedByACast(String guess) {
        assertThat(refusal(named("SELECT id FROM people WHERE " + guess + " IS NULL")))
                .contains("common built-in type");
    }

    @Test
    void aGuessDoesNotBecomeATokenByComingBack() {
        String stored = rows("SELECT min(city) FROM people").get(0);
        String computed = rows("SELECT CASE WHEN active THEN 'markerton' ELSE 'markerton' END FROM people")
                .get(0);
        String echoed = gate.sql(gate.restore("'markerton'")).text();

        assertThat(List.of("'" + computed + "'", echoed)).allSatisfy(token -> {
            assertThat(token).matches("'TEXT\\d+'").doesNotContain(stored + "'");
            assertThat(refusal(named("SELECT id FROM people WHERE city = ") + token))
                    .contains("only with tokens");
        });
    }

    @Test
    void onGeneratedRowsAnyConstantMayFilterAndCellsStayMasked() {
        on(Rung.SHAPED, false);

        assertThat(run("SELECT email, count(*) OVER () FROM people WHERE salary > 880010"))
                .contains("email | count", " | 35")
                .doesNotContain("marker");
    }

    @Test
    void anUnmatchedBracketIsASyntaxErrorAlsoWhenOpen() {
        on(Rung.REAL, true);

        assertThatThrownBy(() -> run("SELECT (id FROM people"))
                .isInstanceOf(WithheldResult.class)
                .hasMessageContaining("syntax error");
    }

    @Test
    void anOpenSourceShowsItsCells() {
        on(Rung.REAL, true);

        assertThat(run("SELECT min(email), count(*) FROM people WHERE id = 770001"))
                .contains("'marker1@example.com' | '1'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            SELECT id FROM people; SELECT email FROM people | exactly one statement
            WITH gone AS (DELETE FROM orders RETURNING total) SELECT * FROM gone | neither change nor lock
            SELECT id FROM people FOR UPDATE | neither change nor lock
            SELECT id INTO copied FROM people | cannot be traced
            EXPLAIN SELECT id FROM people | cannot be traced
            SELECT * FROM secrets() | a function or of VALUES in FROM
            SELECT n FROM people, generate_series(1, salary) n | a function or of VALUES in FROM
            SELECT histogram_bounds FROM pg_stats | cannot be traced
            SELECT secret() FROM people | calls a function
            SELECT id FROM people WHERE table_to_xml('people', true, true, '')::text LIKE '%a%' | calls a function
            SELECT id, now() FROM people | column 2 does not trace
            SELECT email::int FROM people | SQLSTATE 22P02
            SELECT id FROM people LIMIT (SELECT min(salary) FROM people) | must be a plain number
            SELECT sum(id) OVER (ROWS (SELECT 1) PRECEDING) FROM people | only constants
            SELECT id FROM people WHERE $$a$$ = 'a' | plain quotes
            SELECT id FROM people WHERE (id | syntax error
            """)
    void whatCannotBeTracedIsRefusedWithItsReason(String sql, String reason) {
        on(Rung.SHAPED, false);

        assertThat(refusal(sql)).contains(reason).doesNotMatch(MARKERS);
        assertThat(rows("SELECT count(*) FROM orders")).containsExactly("200");
    }

    @Test
    void rowsColumnsTimeAndCallsAreLimited() {
        on(Rung.SHAPED, false);
        assertThat(rows("SELECT id FROM orders")).hasSize(FreeSelect.MAX_ROWS);
        assertThat(refusal("SELECT " + "id, ".repeat(FreeSelect.MAX_COLUMNS) + "id FROM people"))
                .contains("40 columns");

        select = new FreeSelect(gate, Rung.SHAPED, Duration.ofMillis(50));
        assertThat(refusal("SELECT id FROM slow")).contains("timed out");

        IntStream.range(1, FreeSelect.MAX_CALLS)
                .forEach(call -> assertThat(refusal("")).contains("one statement"));
        assertThat(refusal("SELECT id FROM people")).contains("100 SELECTs");
    }

    private void on(Rung rung, boolean open) {
        gate = new PrivacyGate(rung, open).learn(catalog);
        select = new FreeSelect(gate, rung);
    }

    /** With the catalog's names as an agent knows them, and its own constants. */
    private String named(String sql) {
        Set<String> names = catalog.tables().values().stream()
                .flatMap(table -> Stream.concat(
                        Stream.of(table.name().name()), table.columns().stream().map(Column::name)))
                .collect(toImmutableSet());
        return Lexer.replace(
                sql,
                token -> names.contains(token.text()) ? gate.name(token.text()).text() : token.text());
    }

    private List<String> rows(String sql) {
        return run(named(sql))
                .lines()
                .skip(1)
                .takeWhile(line -> !line.startsWith("("))
                .toList();
    }

    private String run(String sql) {
        return select.run(sql, runner, catalog).text();
    }

    private String refusal(String sql) {
        return assertThrows(WithheldResult.class, () -> run(sql)).reason().text();
    }
}
