package dev.sqlverdict.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.parse.SqlParser;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WrittenColumnsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UPDATE ONLY s.t x SET a = b IS DISTINCT FROM c, d[1] = 2, (e, f.g) = (1, 2) FROM u, v | x [a, d, e, f]
            UPDATE t SET set = 1, a = 2 RETURNING a, b                                            | t [set, a]
            WITH update AS (SELECT 1), w AS MATERIALIZED (DELETE FROM t AS x) TABLE update        | x []
            INSERT INTO t SELECT 1 ON CONFLICT (a) DO UPDATE SET b = 1, c = 2 WHERE true          | t [b, c]
            MERGE INTO t x USING u ON true WHEN MATCHED AND p THEN UPDATE SET a = 1 WHEN MATCHED THEN UPDATE SET b = 1 | x [a, b]
            WITH w AS (SELECT 1) SELECT update, set FROM t FOR UPDATE                             | ''
            """)
    void findsWhatIsWritten(String sql, String expected) {
        assertThat(SqlParser.statement(sql, Dialect.POSTGRESQL).root().all(Dml.class).stream()
                        .map(write -> write.target().relation() + " " + write.assignedColumns())
                        .collect(joining()))
                .isEqualTo(expected);
    }
}
