package dev.sqlverdict.sqlite.catalog;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the copy's SQLite can do and an application's may not. A file does not say which version its application runs. */
public final class OlderVersions {
    /** What came after 3.35, the oldest version that advice is for: the first words of each, by the minor version that brought it. */
    private static final Map<Integer, String> ADDITIONS = ImmutableMap.of(
            38, "->,->>,unixepoch (,format (",
            39, "right join,right outer,full join,full outer,is distinct from,is not distinct from",
            41, "unhex (",
            42, "json_error_position (",
            43, "octet_length (,timediff (",
            44, "concat (,concat_ws (,string_agg (",
            45, "jsonb (,jsonb_extract (,jsonb_array (,jsonb_object (,jsonb_group_array (,jsonb_group_object (",
            46, "json_pretty (",
            48, "if (",
            50, "unistr (,unistr_quote (");

    private static final int ORDERED_AGGREGATES_MINOR = 44;

    /** Something that SQLite 3 has had since this minor version. */
    public record Feature(String name, int minor) {}

    private OlderVersions() {}

    /** The latest addition to SQLite that the text uses, if it came after the oldest version. */
    public static Optional<Feature> newestIn(String sql) {
        return Phrase.of(Dialect.SQLITE.standard(sql)).levels().stream()
                .flatMap(OlderVersions::features)
                .max(Comparator.comparingInt(Feature::minor));
    }

    /**
     * The columns that the index's expressions read and that are no keys. Before 3.41 SQLite fetches them from the table, even for a
     * statement that needs only the expression.
     */
    public static List<Column> columnsFetched(IndexDefinition index, Table table) {
        List<String> held =
                index.keys().stream().flatMap(key -> key.column().stream()).toList();
        return index.keys().stream()
                .flatMap(key -> Lexer.code(key.expression()).stream())
                .filter(Token::isName)
                .flatMap(token -> table.column(ObjectNames.word(token)).stream())
                .filter(column -> !held.contains(column.name()))
                .distinct()
                .toList();
    }

    private static Stream<Feature> features(Phrase level) {
        Stream<Feature> listed = ADDITIONS.entrySet().stream()
                .flatMap(version -> Splitter.on(',')
                        .splitToStream(version.getValue())
                        .filter(words -> level.contains(words.split(" ", -1)))
                        .map(words -> new Feature(words.replace(" (", "()"), version.getKey())));
        Stream<Feature> ordered = Stream.of("group_concat", "json_group_array", "json_group_object")
                .filter(name -> level.inner(level.find(name, "(") + 1).contains("order", "by"))
                .map(name -> new Feature("ORDER BY in " + name + "()", ORDERED_AGGREGATES_MINOR));
        return Stream.concat(listed, ordered);
    }
}
