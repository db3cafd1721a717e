package dev.sqlverdict.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sqlverdict.postgres.normalized.NormalizationRepair;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryFileTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a FROM t WHERE b=? AND j ? 'k' AND j ?? 'l' LIMIT ? | SELECT a FROM t WHERE b=$1 AND j ? 'k' AND j ? 'l' LIMIT $2
            SELECT a FROM t WHERE b = ?2 AND c = ?1                    | SELECT a FROM t WHERE b = $2 AND c = $1
            SELECT a[b:c]::text FROM t WHERE b = :b AND c = :'c'       | SELECT a[b:c]::text FROM t WHERE b = :b AND c = :c
            SELECT a %% 2 FROM t WHERE b=%s AND c LIKE 'x%%s' AND d IN (%s) | SELECT a % 2 FROM t WHERE b=$1 AND c LIKE 'x%s' AND d IN ($2)
            SELECT n%s, n % size FROM t WHERE b = %(key)s              | SELECT n%s, n % size FROM t WHERE b = :key
            EXPLAIN (ANALYZE, BUFFERS) SELECT $x$;$x$ /* ; */ FROM t;  | SELECT $x$;$x$ /* ; */ FROM t
            explain analyze verbose (SELECT a FROM t) \\g              | (SELECT a FROM t)
            SELECT a FROM t WHERE d > date $2 AND b IN ($3 /*, ... */) | SELECT a FROM t WHERE d > $2::date AND b IN ($3, $1, $4)
            SELECT sum(a) OVER (ORDER BY d RANGE interval $1 PRECEDING) | SELECT sum(a) OVER (ORDER BY d RANGE $1::interval PRECEDING)
            SELECT a FROM t WHERE j ->> $1 IS NULL OR $2 IS NULL       | SELECT a FROM t WHERE j ->> $1 IS NULL OR $2::text IS NULL
            """)
    void readsAStatementAsPeopleKeepIt(String text, String expected) {
        assertThat(NormalizationRepair.of(QueryFile.parse(text)).statements())
                .extracting(Statement::sql)
                .containsExactly(expected);
    }

    @Test
    void keepsTheTimeZoneAndForeignKeyEnforcementThatAllStatementsRunUnder() {
        Map.of(
                        "SET TIME ZONE 'Asia/Tokyo'; TABLE a; TABLE b", Map.of(Workload.TIME_ZONE, "Asia/Tokyo"),
                        "SET SESSION timezone TO utc; TABLE a", Map.of(Workload.TIME_ZONE, "utc"),
                        "SELECT set_config('TimeZone', 'UTC', false); TABLE a", Map.of(Workload.TIME_ZONE, "UTC"),
                        "SET TIME ZONE -5; TABLE a", Map.of(Workload.TIME_ZONE, "-5"),
                        "PRAGMA foreign_keys = ON; TABLE a", Map.of(Workload.FOREIGN_KEYS, "on"),
                        "PRAGMA foreign_keys(0); TABLE a", Map.of(),
                        "TABLE a; SET TIME ZONE 'UTC'; TABLE b", Map.of(),
                        "SET TIME ZONE 'UTC'; RESET ALL; TABLE a", Map.of(),
                        "BEGIN; SET LOCAL TIME ZONE 'UTC'; TABLE a; COMMIT; TABLE b", Map.of())
                .forEach((text, settings) ->
                        assertThat(QueryFile.parse(text).settings()).as(text).isEqualTo(settings));
    }

    @Test
    void readsNamesWeightsAndValues() {
        Workload workload = QueryFile.parse("""
                -- name: one
                -- weight: 15
                -- params: 1, open
                BEGIN;
                SELECT a FROM t WHERE b = $1 AND c = $2;
                -- name: two :many
                -- params: key = 'x'
                SELECT :key
                -- name: three
                -- params: 1, 2
                SELECT $1;
                """);
        assertThat(workload.statements())
                .containsExactly(
                        new Statement(
                                "one",
                                "SELECT a FROM t WHERE b = $1 AND c = $2",
                                5,
                                15,
                                List.of(Map.of("$1", "1", "$2", "'open'"))),
                        new Statement("two", "SELECT :key", 8, 1, List.of(Map.of(":key", "'x'"))));
        assertThat(workload.skipped())
                .extracting(Workload.Skipped::reason)
                .containsExactly("line 11: a params line gives $1, $2, but the statement has $1");
        assertThat(workload.passedOver()).isEqualTo(1);
    }

    @Test
    void groupsOnlyUnnamedStatements() {
        assertThat(QueryFile.parse("TABLE t LIMIT 1;\n-- name: own\nTABLE t LIMIT 2;\n-- weight: 4\nTABLE t LIMIT 3;")
                        .statements())
                .extracting(Statement::name, Statement::sql, Statement::weight)
                .containsExactly(tuple("query_1", "TABLE t LIMIT $1", 5.0), tuple("own", "TABLE t LIMIT 2", 1.0));
    }

    @Test
    void fillsInConstantPsqlVariables() {
        assertThat(QueryFile.parse("\\set s 'it''s'\n\\set n 5\n\\set id random(1, 9)\nSELECT :'s', :n, :id")
                        .statements())
                .extracting(Statement::sql)
                .containsExactly("SELECT 'it''s', 5, :id");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET search_path TO \"$user\", App",
                "set local search_path = '$user', 'app'",
                "SELECT pg_catalog.set_config('search_path', '$user, app', false)"
            })
    void skipsStatementsUnderAnotherSearchPath(String set) {
        Workload workload = QueryFile.parse(set + "; TABLE a; RESET search_path; TABLE b; " + set + "; TABLE c");
        assertThat(workload.searchPath()).containsExactly("$user", "app");
        assertThat(workload.statements()).extracting(Statement::sql).containsExactly("TABLE a", "TABLE c");
        assertThat(workload.skipped())
                .singleElement()
                .extracting(Workload.Skipped::cause)
                .asString()
                .contains("search_path");
    }

    @Test
    void anIntegerValueIsNotLeftForTheServerToTakeAsAPattern() {
        String sql = "SELECT substring(a FROM $1 FOR $2) FROM t";

        assertThat(NormalizationRepair.of(QueryFile.parse("-- params: 1, 2\n" + sql))
                        .statements()
                        .get(0)
                        .sql())
                .contains("FOR $2::integer");
        assertThat(NormalizationRepair.of(QueryFile.parse("-- params: 'a%', '#'\n" + sql))
                        .statements()
                        .get(0)
                        .sql())
                .isEqualTo(sql);
    }
}
