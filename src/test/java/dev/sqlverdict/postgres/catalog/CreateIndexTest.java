package dev.sqlverdict.postgres.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.analysis.ParsedIndex;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreateIndexTest {
    private static TestDatabase database;

    @BeforeAll
    static void create() {
        database = TestDatabase.create("""
                CREATE TYPE pair AS (x int, y int);
                CREATE FUNCTION twice(int) RETURNS int IMMUTABLE RETURN $1 * 2;
                CREATE TABLE t (a int, "B c" text, "desc" text, doc jsonb, words tsvector, p pair, list int[])
                """);
    }

    @AfterAll
    static void drop() {
        database.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(A DESC, \"B c\" NULLS FIRST, \"desc\" DESC NULLS LAST, doc ASC)",
                "(lower(\"B c\") COLLATE \"C\" text_pattern_ops DESC) INCLUDE (a, \"desc\") WITH (fillfactor = 70)",
                "((doc ->> 'k'), (a + 1), ((a)), public.twice(a), coalesce(a, 0), cast(a AS text), ((p).x), (list[1]), (NOT (a > 1)))",
                "(left(\"B c\", 3), (CASE WHEN a > 0 THEN 1 END), (ARRAY[a]), (\"B c\" COLLATE \"C\"))",
                "(normalize(\"B c\", NFKC), trim(both 'x' from \"desc\"), (ROW(a, a)::pair), (list[1:2])) WHERE CASE a WHEN 1 THEN true END",
                "(a) WHERE \"B c\" IS NOT NFC NORMALIZED OR list OPERATOR(pg_catalog.@>) '{1}' OR (p).x BETWEEN SYMMETRIC 2 AND 1",
                "USING gist (words tsvector_ops (siglen = 32))",
                "USING gin (doc pg_catalog.jsonb_path_ops) WHERE (a > 0) AND (doc ? 'where')",
            })
    void theServerReadsBackWhatWasParsed(String body) {
        try (Session session = database.logins().owner().open()) {
            String written = "CREATE INDEX i ON t " + body;
            String printed = printed(session, written);
            for (String text : List.of(written, printed)) {
                IndexDefinition parsed =
                        ParsedIndex.of(text, Dialect.POSTGRESQL).on(new Name("public", "t"));
                assertThat(printed(session, new Change.AddIndex("i", parsed).sql()))
                        .isEqualTo(printed);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "()", "(a,)", "(a b c)", "(a + 1)", "(a) WHERE", "(a) INCLUDE (a + 1)", "(a) b"})
    void namesASyntaxError(String body) {
        assertThatThrownBy(() -> ParsedIndex.of("CREATE INDEX ON t " + body, Dialect.POSTGRESQL))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("syntax error");
    }

    private static String printed(Session session, String statement) {
        session.execute("DROP INDEX IF EXISTS i; " + statement);
        return session.text("SELECT pg_get_indexdef('i'::regclass)");
    }
}
