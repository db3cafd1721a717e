package dev.sqlverdict.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtSignsTest {
    private static Catalog catalog;

    @BeforeAll
    static void readCatalog() {
        try (TestDatabase database =
                        TestDatabase.create("CREATE TABLE moves (id int, delta int, n int, tags int[], note text)");
                Session session = database.login().open()) {
            catalog = CatalogReader.read(session);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT id FROM moves WHERE @delta > 9998                                | ``
            SELECT id, @delta AS size FROM moves ORDER BY @delta DESC               | ``
            SELECT id FROM moves WHERE @delta > $1                                  | $1
            -- params: 5\\nSELECT id FROM moves WHERE n + @delta > $1                | $1
            -- params: 5\\nSELECT id FROM moves WHERE @delta > 1                     | @delta
            SELECT id FROM moves WHERE id = @id AND n > @delta                      | @id @delta
            SELECT id FROM moves WHERE id = @wanted                                 | @wanted
            SELECT id FROM moves WHERE note LIKE @note                              | @note
            INSERT INTO moves (id) VALUES (@id)                                     | @id
            SELECT id FROM moves WHERE n = @id; SELECT n FROM moves WHERE id = @id  | @id
            SELECT tags[:n], tags[1:n], tags[first:last], (tags)[:n][:n] FROM moves | ``
            SELECT JSON_OBJECT('key':n) FROM moves                                  | ``
            SELECT ARRAY[:a, :b], ARRAY[[:c]], tags[1: :d], tags[(:e)] FROM moves   | :a :b :c :d :e
            SELECT tags[:n] FROM moves WHERE id = :n                                | :n
            -- params: 1, 2\\nSELECT tags[:n] FROM moves WHERE id = :id              | :n :id
            -- params: 1\\nSELECT tags[:n] FROM moves WHERE id = :id                 | :id
            """)
    void bindsOnlyWhatIsAPlaceholder(String text, String placeholders) {
        assertThat(String.join(
                        " ", Placeholders.of(first(text.replace("\\n", "\n")).sql())))
                .isEqualTo(placeholders);
    }

    @Test
    void asksWhereBothReadingsArePlausible() {
        assertThatThrownBy(() -> first("SELECT id FROM moves WHERE n > @delta")).hasMessageContaining("abs(delta)");
        assertThat(QueryFile.parse("SELECT tags[:n] FROM moves WHERE id = :id").skipped())
                .singleElement()
                .satisfies(skipped -> assertThat(skipped.cause()).contains("[: n] for the slice"));
    }

    @Test
    void aRewriteHasOnlyItsOriginalsPlaceholders() {
        Workload workload = QueryFile.parse("SELECT abs(delta) FROM moves WHERE id = @id");
        assertThat(new AtSigns(workload, catalog)
                        .resolveRewrite(
                                "SELECT @delta FROM moves WHERE id = @id",
                                workload.statements().get(0)))
                .isEqualTo("SELECT @ delta FROM moves WHERE id = @id");
    }

    @Test
    void aPsqlVariableIsReplacedInASubscript() {
        assertThat(first("\\set n 2\nSELECT tags[:n] FROM moves").sql()).isEqualTo("SELECT tags[2] FROM moves");
    }

    @Test
    void theServersOwnSqlHasOnlyNumberedPlaceholders() {
        StatementGrouper grouper = new StatementGrouper();
        grouper.add(new StatementOccurrence("SELECT tags[:n] FROM moves WHERE n = @delta AND id = $1", Map.of(), 1));
        assertThat(grouper.workload(List.of(), Map.of()).statements())
                .extracting(Statement::sql)
                .containsExactly("SELECT tags[:n] FROM moves WHERE n = @ delta AND id = $1");
    }

    private static Statement first(String text) {
        Workload workload = QueryFile.parse(text);
        return new AtSigns(workload, catalog).resolve(workload.statements().get(0));
    }
}
