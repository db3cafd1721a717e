package dev.sqlverdict.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixedValuesTest {
    private static final Catalog CATALOG = catalog();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            (id) WHERE paid AND shipped IS NULL AND shipped > placed |
            (id) WHERE stage = 'late' |
            (id) WHERE status = 'odd' |
            (id) WHERE status = ANY ('{odd,never_seen}'::text[]) |
            (id) WHERE status <> 'usual' |
            (id) WHERE NOT (status = 'usual' OR shipped IS NULL) |
            (id) WHERE "jobType" = 'odd' |
            (id) WHERE estado = 'pending' |
            (id) WHERE hidden = 1 |
            (id) WHERE total <> 0 AND name <> '' |
            (id) WHERE doc ->> 'k' IS NOT NULL AND jsonb_typeof(doc -> 'k') = 'number' |
            (id) WHERE name ~ '^[0-9]{1,9}$' AND octet_length(name) < 2000 |
            (date_trunc('day', placed), left(name, 3), (total * 100 / nullif(id, 0))) |
            ((CASE status WHEN 'usual' THEN 1 ELSE 2 END)) |
            (id) WHERE status = 'usual' | status
            (id) WHERE tenant = 'odd' | tenant
            (id) WHERE tenant <> 'usual' | tenant
            (id) WHERE name = 'open' | name
            (id) WHERE country = 'NO' | country
            (id) WHERE state = 'TX' | state
            (id) WHERE fiscal_year = 2026 AND status = 'odd' | fiscal_year
            (id) WHERE store_no = 1 | store_no
            (id) WHERE paid AND placed BETWEEN shipped AND DATE '2024-01-01' | placed shipped
            (id) WHERE nullif(id, 5) IS NULL | id
            (id) WHERE doc @> '{"owner": "ann"}' | doc
            ((store_no = 1), total) | store_no
            ((CASE WHEN tenant = 'odd' THEN total END)) | tenant
            ((CASE fiscal_year WHEN 2026 THEN total END)) | fiscal_year
            (coalesce(id, (name LIKE 'ann%')::int)) | name
            """)
    void onlyStatesAreFixedHoweverRareOtherValuesAre(String body, String samples) {
        IndexDefinition index =
                ParsedIndex.of("CREATE INDEX ON t " + body, Dialect.POSTGRESQL).on(new Name("public", "t"));

        assertThat(FixedValues.samplesIn(index, CATALOG).stream()
                        .map(sought -> sought.column().name())
                        .distinct()
                        .collect(Collectors.joining(" ")))
                .isEqualTo(samples == null ? "" : samples);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tenant = 'odd' | 5000 | true
            tenant = 'odd' | 20 | false
            fiscal_year = 26 | 5000 | false
            placed > '2024-01-01' | 5000 | false
            """)
    void aLongLogFixesAConstantThatIsNoDate(String predicate, long calls, boolean fixed) {
        List<SoughtValue> sought = SoughtValue.inPredicate(
                IndexExpressions.parse(predicate, Dialect.POSTGRESQL),
                CATALOG.resolve(null, "t").orElseThrow());

        assertThat(FixedValues.isFixedByLog(sought.get(0), calls)).isEqualTo(fixed);
    }

    private static Catalog catalog() {
        try (TestDatabase database = TestDatabase.create("""
                CREATE TYPE stage AS ENUM ('early', 'late');
                CREATE TABLE t AS
                SELECT g AS id, g AS total, rare AS paid, 'late'::stage AS stage, word AS status, word AS "jobType", word AS tenant,
                       CASE WHEN rare THEN 'pending' ELSE 'x' END AS estado, CASE WHEN rare THEN 'open' ELSE 'ann' END AS name,
                       CASE WHEN rare THEN 'NO' ELSE 'US' END AS country, CASE WHEN rare THEN 'TX' ELSE 'CA' END AS state,
                       2025 + rare::int AS fiscal_year, rare::int AS store_no, rare::int AS hidden,
                       localtimestamp AS placed, localtimestamp AS shipped, '{}'::jsonb AS doc
                FROM generate_series(1, 500) g, LATERAL (SELECT g % 50 = 0 AS rare) r,
                     LATERAL (SELECT CASE WHEN rare THEN 'odd' ELSE 'usual' END AS word) w;
                ANALYZE t
                """);
                Session session = database.login().open()) {
            return CatalogReader.read(session);
        }
    }
}
