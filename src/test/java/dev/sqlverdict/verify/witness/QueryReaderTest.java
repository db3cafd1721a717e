package dev.sqlverdict.verify.witness;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.generate.Cell;
import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class QueryReaderTest {
    private static final Table TABLE = Parameters.table(
            new Name("public", "t"),
            List.of(new Column(
                    "a",
                    new DataType("integer", "int4", DataType.Family.INTEGER, null, null, List.of(), List.of(), null),
                    true,
                    false,
                    null,
                    null)));
    private static final Catalog CATALOG = new Catalog(Map.of(TABLE.name(), TABLE), List.of("public"));

    @Property(tries = 3000, seed = "1")
    void readsAnyRunOfWordsAndAimsOnlyAtItsOwnSlots(@ForAll("nonsense") String sql) {
        Outline outline = new Outline(new Slot(TABLE));

        Condition condition = new QueryReader(CATALOG, outline).read(sql);

        assertThat(condition.leaves().flatMap(leaf -> leaf.cells().stream()))
                .allMatch(cell -> outline.slots().contains(cell.slot()));
        assertThat(Ties.brokenAtRandom(sql).replace(", random()", "")).isEqualTo(sql);
    }

    @Test
    void givesEachMentionOfAWithQueryItsOwnRows() {
        Outline outline = new Outline(new Slot(TABLE));

        Condition condition = new QueryReader(CATALOG, outline)
                .read("WITH w (b) AS (SELECT max(a) FROM t) SELECT 1 FROM w x JOIN w y USING (b)");

        assertThat(condition.leaves())
                .containsExactly(new Condition.Equal(
                        new Cell(outline.slots().get(0), "a"),
                        new Cell(outline.slots().get(1), "a")));
    }

    @Provide
    Arbitrary<String> nonsense() {
        Arbitrary<String> words = Arbitraries.of(
                Splitter.on(' ')
                        .splitToList(
                                "select from where with recursive as union all join left on using natural t t a a . , * = 1 'x' $1 not in any "
                                        + "exists and or between case when then end over filter count sum distinct order by limit values table"));
        Function<Arbitrary<String>, Arbitrary<String>> run =
                terms -> terms.list().ofMaxSize(9).map(list -> String.join(" ", list));
        Arbitrary<String> nested = Arbitraries.recursive(
                () -> run.apply(words),
                inner -> run.apply(Arbitraries.oneOf(words, words, words, inner.map(text -> "(" + text + ")"))),
                3);
        return Arbitraries.of("", "select a from t where ", "select 1 from t ", "with ")
                .flatMap(start -> nested.map(start::concat));
    }
}
