package dev.sqlverdict.postgres.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptStatementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE TABLE t (a int UNIQUE USING INDEX TABLESPACE f) TABLESPACE f | CREATE TABLE t (a int UNIQUE )
            CREATE INDEX CONCURRENTLY tablespace ON t (a) TABLESPACE f WHERE b  | CREATE INDEX tablespace ON t (a) WHERE b
            ALTER TABLE t ADD tablespace text, SET TABLESPACE f                 | ALTER TABLE t ADD tablespace text, SET TABLESPACE pg_default
            CREATE TABLE t (tablespace text)                                    | CREATE TABLE t (tablespace text)
            CREATE VIEW v AS SELECT tablespace FROM t                           | CREATE VIEW v AS SELECT tablespace FROM t
            """)
    void onlyRealTablespacesAreTakenOut(String sql, String expected) {
        assertThat(ScriptStatement.of(sql)
                        .withoutTablespaces()
                        .withoutConcurrently()
                        .sql())
                .isEqualToNormalizingWhitespace(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE SCHEMA IF NOT EXISTS "A" AUTHORIZATION alice | CREATE SCHEMA IF NOT EXISTS "A"
            CREATE SCHEMA AUTHORIZATION alice                   | CREATE SCHEMA IF NOT EXISTS alice
            CREATE SCHEMA s AUTHORIZATION a CREATE TABLE t ()   | CREATE SCHEMA s CREATE TABLE t ()
            """)
    void aSchemaLosesItsOwner(String sql, String expected) {
        assertThat(ScriptStatement.of(sql).schemaWithoutOwner()).isEqualToNormalizingWhitespace(expected);
    }
}
