package dev.sqlverdict.postgres.run;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.ResultColumn;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.List;
import java.util.stream.Stream;

/** Turns a write into a statement whose result shows what it writes, the same in every run and under every plan. */
final class WrittenRows {
    /** The result of a MERGE, which has no RETURNING before version 17. */
    static final List<ResultColumn> COUNT = List.of(new ResultColumn("written", "bigint", ResultColumn.Equality.TEXT));

    private WrittenRows() {}

    /** Returns a query, or a text that cannot be parsed, unchanged. */
    static String statement(String sql, Catalog catalog) {
        if (!(SqlParser.statementOrOpaque(sql, Dialect.POSTGRESQL).root() instanceof Query query
                && query.withoutCtes() instanceof Dml write)) {
            return sql;
        }
        List<Item> shown = write.verb() == Dml.Verb.MERGE ? List.of() : Item.of(columns(write, catalog));
        return SqlPrinter.print(
                Mapper.swapping(write, write.withReturning(shown)).on(query));
    }

    /**
     * Returns the columns that identify a row, and those that the write gives a value. The others may differ between
     * runs, since defaults and triggers can read the clock or be random.
     */
    private static List<ColumnName> columns(Dml write, Catalog catalog) {
        Stream<String> naming = write.verb() == Dml.Verb.INSERT
                ? write.listedColumns().stream()
                : write.target().tableName().flatMap(name -> catalog.resolve(name.schema(), name.name())).stream()
                        .flatMap(table -> table.keys().stream().limit(1))
                        .flatMap(List::stream);
        String alias = write.target().relation().name();
        List<ColumnName> columns = Stream.concat(naming, write.assignedColumns().stream())
                .distinct()
                .map(column -> new ColumnName(List.of(alias), column, new Name(alias, column).sql()))
                .toList();
        return columns.isEmpty()
                ? List.of(new ColumnName(List.of(alias), "*", Quoting.identifier(alias) + ".*"))
                : columns;
    }
}
