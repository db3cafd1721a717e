package dev.sqlverdict.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexComparisonTest {
    /** Each differs from the one before it in one respect, and most are not written as the server prints them. */
    private static final List<String> BODIES = List.of(
            "(a)",
            "(a DESC)",
            "(a DESC) WITH (FILLFACTOR = 70)",
            "(a DESC) INCLUDE (b) WITH (fillfactor = 70)",
            "(b text_ops)",
            "(b COLLATE \"C\")",
            "(b COLLATE \"C\" text_pattern_ops)",
            "(LOWER(b))",
            "(twice(b))",
            "(twice(b)) WHERE b IN ('x', 'y') AND a != 0",
            "(twice(b)) WHERE b IN ('x', 'Y') AND a != 0",
            "USING hash (twice(b)) WHERE b IN ('x', 'Y') AND a != 0");

    @Test
    void anIndexMatchesTheStatementThatMadeItAndNoNeighbour() {
        try (TestDatabase database = TestDatabase.create("""
                CREATE TABLE t (a int, b varchar(9));
                CREATE FUNCTION twice(text) RETURNS text IMMUTABLE LANGUAGE plpgsql AS 'BEGIN RETURN $1 || $1; END'
                """)) {
            Login withoutRights = DatabaseAddress.parse(database.createRole("index_checker"), Map.of());
            String previous = "(lower(missing))";
            for (String body : BODIES) {
                String head = "CREATE INDEX i ON public.t ";
                database.execute("DROP INDEX IF EXISTS i; " + head + body);
                Name index = new Name("public", "i");
                assertThat(IndexComparison.matches(withoutRights, index, head + body))
                        .as(body)
                        .isTrue();
                assertThat(IndexComparison.matches(withoutRights, index, head + previous))
                        .as(body)
                        .isFalse();
                previous = body;
            }
        }
    }
}
