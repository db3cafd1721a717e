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

class NameMentionsTest {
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
            <<outer>> DECLARE r z%ROWTYPE; n int := (TABLE a); c CURSOR IS SELECT 1 FROM b WHERE x = 1; BEGIN RETURN n; END | a b
            BEGIN IF EXISTS (TABLE a) THEN r.x := x FROM b; ELSIF y THEN PERFORM 1 FROM c; ELSE DELETE FROM d; END IF; END | a b c d
            BEGIN FOR r IN SELECT x FROM a LOOP WHILE (TABLE b) LOOP RETURN QUERY TABLE c; END LOOP; END LOOP; END | a b c
            BEGIN CASE (TABLE a) WHEN 1 THEN SELECT INTO STRICT x, r.y 1, 2 FROM b; END CASE; EXCEPTION WHEN others THEN RAISE log '%', (TABLE c); END | a b c
            BEGIN INSERT INTO a VALUES (1) ON CONFLICT (z) DO NOTHING RETURNING x INTO y; OPEN k FOR TABLE b; END | a b
            """)
    void aNameIsATableOnlyWhereATableCanStand(String sql, String tables) {
        assertThat(tables(NameMentions.in(sql)))
                .containsExactlyInAnyOrderElementsOf(Splitter.on(' ').split(tables));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT (x FROM a WHERE 'unclosed                                       | READ    | a
            SELECT sum(x) OVER (ROWS (SELECT n FROM s.a) PRECEDING) FROM t         | READ    | s.a
            ALTER TABLE t ADD FOREIGN KEY (x) REFERENCES s.a                       | READ    | s.a
            DO $$ BEGIN TRUNCATE t, a; END $$                                      | READ    | a
            BEGIN EXECUTE E'SELECT 1 FROM\\na'; END                                | READ    | a
            BEGIN EXECUTE 'END FROM a'; END                                        | READ    | a
            BEGIN EXECUTE 'DELETE FROM a WHERE ' ; END                             | WRITTEN | a
            CREATE PROCEDURE p() BEGIN ATOMIC UPDATE a SET x = 1; END              | WRITTEN | a
            SELECT x[1:s.f(2)] FROM t                                              | CALLED  | s.f
            """)
    void whatIsNotParsedHidesNothing(String sql, NameMention.Use use, String name) {
        assertThat(NameMentions.in(sql))
                .anyMatch(
                        mention -> mention.use() == use && mention.name().sql().equals(name));
    }

    @Test
    void theEventsThatDdlNamesAreNoWrites() {
        assertThat(NameMentions.in("CREATE TABLE t (x int REFERENCES a ON DELETE CASCADE)"))
                .noneMatch(mention -> mention.use() == NameMention.Use.WRITTEN);
    }

    @Test
    void aFunctionsStringsCountOnlyIfItExecutesSome() {
        assertThat(tables(NameMentions.in("BEGIN SELECT x INTO v FROM a; RAISE 'select one from b'; END")))
                .containsExactly("a");
        assertThat(tables(NameMentions.in(
                        "BEGIN EXECUTE 'SELECT 1 FROM a WHERE x IN (' || v; EXECUTE format('TABLE %I', 'b'); END")))
                .contains("a", "b");
    }

    @Property(tries = 300, seed = "1")
    void noTextHidesATableThatStandsBeforeIt(@ForAll("fragments") List<String> fragments) {
        String text = "SELECT 1 FROM wanted WHERE " + String.join(" ", fragments);
        assertThat(tables(NameMentions.in(text))).contains("wanted");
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

    private static Set<String> tables(Set<NameMention> mentions) {
        return mentions.stream()
                .filter(mention -> mention.use() == NameMention.Use.READ || mention.use() == NameMention.Use.WRITTEN)
                .map(mention -> mention.name().name())
                .collect(toImmutableSet());
    }
}
