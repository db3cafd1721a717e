package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.sqlite.catalog.OlderVersions;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** SQLite has B-trees alone, in which every column is a key. */
public record SqliteIndexKinds(Catalog catalog) implements IndexKinds {
    @Override
    public boolean canOrder(Table table, IndexDefinition.Key key) {
        List<Token> tokens = Lexer.code(key.expression());
        return tokens.stream().noneMatch(token -> token.is("."))
                && IntStream.range(1, tokens.size())
                        .filter(index -> tokens.get(index).is("(")
                                && tokens.get(index - 1).isName())
                        .mapToObj(index -> tokens.get(index - 1))
                        .allMatch(name -> name.isAny("cast", "in", "when", "then", "else", "and", "or", "not")
                                || catalog.isStable(null, name.name()));
    }

    @Override
    public boolean canInclude() {
        return false;
    }

    @Override
    public boolean sortsToGroup() {
        return true;
    }

    /** No version takes an index whose first key has one value in all rows, unless that saves it from visiting the table. */
    @Override
    public IndexDefinition portable(Table table, IndexDefinition index) {
        boolean uniform = OlderVersions.columnsFetched(
                        index.withKeys(index.keys().subList(0, 1)), table)
                .stream()
                .map(column ->
                        column.statistics() != null && column.statistics().distinct() < 2)
                .reduce(Boolean::logicalAnd)
                .orElse(false);
        Stream<IndexDefinition.Key> carried = OlderVersions.columnsFetched(index, table).stream()
                .map(column -> IndexDefinition.Key.ascending(Quoting.identifier(column.name())));
        return uniform
                ? index.withKeys(Stream.concat(index.keys().stream(), carried).toList())
                : index;
    }

    /** LIKE ignores case and GLOB does not, and each can use only an index that does the same. */
    @Override
    public Optional<Kind> forSearch(Table table, Condition condition) {
        String needed = Phrase.of(condition.sql()).contains("like") ? "nocase" : "binary";
        String own = condition
                .key()
                .column()
                .flatMap(table::column)
                .map(Column::collation)
                .orElse("binary");
        return Optional.of(new Kind(IndexDefinition.BTREE, null, null, null, needed.equals(own) ? null : needed))
                .filter(kind -> condition.is(Condition.Kind.PREFIX));
    }

    @Override
    public Optional<Kind> forBlockRanges(Table table, Condition condition) {
        return Optional.empty();
    }
}
