package dev.sqlverdict.postgres.run;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Write;
import java.util.List;
import java.util.stream.Stream;

/** Turns a write into a statement whose result shows what it writes, the same in every run and under every plan. */
final class WrittenRows {
    /** The result of a MERGE, which has no RETURNING before version 17. */
    static final List<ResultColumn> COUNT = List.of(new ResultColumn("written", "bigint", ResultColumn.Equality.TEXT));

    private WrittenRows() {}

    /** A query stays as it is. */
    static String statement(String sql, Catalog catalog) {
        return Write.of(Phrase.of(sql)).map(write -> statement(write, catalog)).orElse(sql);
    }

    private static String statement(Write write, Catalog catalog) {
        if (write.is("merge")) {
            return write.with().text() + " " + write.withoutReturning();
        }
        String alias = Quoting.identifier(write.alias());
        List<String> columns = columns(write, catalog);
        return "%s sqlverdict_written AS (%s RETURNING %s) SELECT * FROM sqlverdict_written ORDER BY (sqlverdict_written.*)::text"
                .formatted(
                        write.with().isEmpty() ? "WITH" : write.with().text() + ",",
                        write.withoutReturning(),
                        columns.isEmpty()
                                ? alias + ".*"
                                : columns.stream()
                                        .map(column -> alias + "." + Quoting.identifier(column))
                                        .collect(joining(", ")));
    }

    /** Those that say which row it is, and those given a value. Defaults and triggers fill others from the clock or by chance. */
    private static List<String> columns(Write write, Catalog catalog) {
        Stream<String> naming = write.is("insert")
                ? write.listed().stream()
                : catalog.resolve(write.target().schema(), write.target().name()).stream()
                        .flatMap(table -> table.keys().stream().limit(1))
                        .flatMap(List::stream);
        return Stream.concat(naming, write.assigned().stream()).distinct().toList();
    }
}
