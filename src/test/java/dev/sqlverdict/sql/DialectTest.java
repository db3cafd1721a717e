package dev.sqlverdict.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            SELECT [It's], `a``B`, "C" FROM main.T  | SELECT "it's", "a`b", "c" FROM T
            a == '[x]' AND b NOTNULL                | a = '[x]' AND b IS NOT NULL
            SELECT main.id FROM t main              | SELECT main.id FROM t main
            1/* a /* b */+ 2                        | 1 + 2
            """)
    void spellsSqliteAsTheCatalogDoes(String written, String standard) {
        assertThat(Dialect.SQLITE.standard(written)).isEqualTo(standard);
        assertThat(Dialect.POSTGRESQL.standard(written)).isEqualTo(written);
    }

    @Test
    void findsNamedPlaceholdersWithAnySign() {
        assertThat(Placeholders.of("SELECT @a WHERE b=@b AND c IN ($c, :d) AND e GLOB ?"))
                .containsExactly("@a", "@b", "$c", ":d", "?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "$a$ @x $a$",
                "$_1$ $b $_1$",
                "a<@b",
                "c@@d",
                "tsv @@to_tsquery('a')",
                "@@shape",
                "e @>f",
                "a^@b",
                "a ^@b",
                "@-@path",
                "@-@ path",
                "@ x",
                "@t.x",
                "1 + @f(x)",
                "@a[1]",
                "match ? 'key'",
                "match ?| array['a']"
            })
    void takesNoOperatorOrDollarQuoteForAPlaceholder(String expression) {
        assertThat(Placeholders.of("SELECT " + expression)).isEmpty();
    }

    @Test
    void aBacktickedNameMayHoldQuotes() {
        assertThat(ScriptSplitter.entries("SELECT `it's`, `a\"b` FROM t WHERE a = @a; SELECT 2"))
                .extracting(entry -> Placeholders.of(entry.sql()))
                .containsExactly(List.of("@a"), List.of());
    }

    @Test
    void keepsATriggersBodyWhole() {
        assertThat(
                        ScriptSplitter.entries(
                                "CREATE TEMP TRIGGER t AFTER INSERT ON a BEGIN SELECT CASE WHEN 1 THEN 2 END; SELECT 3; END; SELECT 4"))
                .hasSize(2);
    }
}
