package dev.sqlverdict.postgres.copy.structure;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MentionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT x AS orders, y users FROM a items ORDER BY orders, users                      | a
            SELECT * FROM a, s.b x JOIN "C" ON x.id = y, ONLY d, LATERAL f(1), (e JOIN g USING (id)) | a b C d e g
            SELECT extract(year FROM born), a IS DISTINCT FROM b, trim(BOTH FROM c) FROM t       | t
            SELECT * FROM a JOIN b ON CASE WHEN x THEN y END, c FOR UPDATE OF z                  | a b c
            SELECT * FROM unnest(x) WITH ORDINALITY u, a, (VALUES (p), (q)) v                    | a
            WITH a AS (TABLE b), c (n) AS MATERIALIZED (TABLE a) SELECT * FROM c, d              | b d
            WITH a AS (SELECT * FROM a) TABLE a                                                  | a
            WITH RECURSIVE r AS (TABLE a UNION TABLE r) TABLE r                                  | a
            SELECT * FROM (WITH a AS (SELECT 1), b AS (SELECT 2) TABLE b) x, a                   | a
            UPDATE a SET x = 1, y = 2 FROM b, c WHERE z IN (SELECT 1 FROM d)                     | a b c d
            DELETE FROM a USING b, c RETURNING x, y                                              | a b c
            INSERT INTO a (x) SELECT x FROM b ON CONFLICT (x) DO UPDATE SET x = 1, y = 2         | a b
            MERGE INTO a USING b ON x WHEN MATCHED THEN UPDATE SET x = 1, y = 2                  | a b
            CREATE INDEX i ON ONLY a USING gin (x)                                               | a
            CREATE STATISTICS s ON x, y FROM a                                                   | a
            SELECT 'FROM x', 'a'::regclass                                                       | a
            SELECT (x FROM a WHERE 'unclosed                                                     | a
            """)
    void aNameIsATableOnlyWhereATableCanStand(String sql, String tables) {
        assertThat(tables(Mentions.inStatement(sql)))
                .containsExactlyInAnyOrderElementsOf(Splitter.on(' ').split(tables));
    }

    @Test
    void aFunctionsStringsCountOnlyIfItExecutesSome() {
        assertThat(tables(Mentions.inFunction("BEGIN SELECT x INTO v FROM a; RAISE 'select one from b'; END")))
                .containsExactly("a");
        assertThat(tables(Mentions.inFunction(
                        "BEGIN EXECUTE 'SELECT 1 FROM a WHERE x IN (' || v; EXECUTE format('TABLE %I', 'b'); END")))
                .containsExactly("a", "b");
    }

    @Property(tries = 300, seed = "1")
    void noTextHidesATableThatStandsBeforeIt(@ForAll("fragments") List<String> fragments) {
        String text = "SELECT 1 FROM wanted WHERE " + String.join(" ", fragments);
        assertThat(tables(Mentions.inFunction(text))).contains("wanted");
    }

    @Provide
    Arbitrary<List<String>> fragments() {
        return Arbitraries.of(
                        "(",
                        ")",
                        "[",
                        "'",
                        "\"",
                        "$$",
                        "$a$",
                        ".",
                        ",",
                        ";",
                        "::",
                        "%",
                        "x",
                        "''",
                        "with",
                        "recursive",
                        "as",
                        "from",
                        "join",
                        "cast",
                        "declare",
                        "execute",
                        "/*")
                .list()
                .ofMaxSize(20);
    }

    private static Set<String> tables(Set<Mention> mentions) {
        return mentions.stream()
                .filter(mention -> mention.use() == Mention.Use.READ || mention.use() == Mention.Use.WRITTEN)
                .map(Mention::name)
                .collect(toImmutableSet());
    }
}
