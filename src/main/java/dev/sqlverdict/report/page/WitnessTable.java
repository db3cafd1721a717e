package dev.sqlverdict.report.page;

import dev.sqlverdict.evidence.Witness;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.ValuesList;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A table of a witness's rows or results, cut to a size that a page can show.
 *
 * @param hidden how many further rows there are
 */
public record WitnessTable(String title, List<String> columns, List<Row> rows, int hidden) {
    private static final int MAX_ROWS = 20;

    /** A row is odd if the other side's result lacks it. */
    public record Row(List<String> cells, boolean odd) {}

    /** Reads the rows from the witness's INSERT statements, table by table. */
    public static List<WitnessTable> tables(Witness witness) {
        Map<List<String>, List<Row>> tables = new LinkedHashMap<>();
        for (String insert : witness.inserts()) {
            SqlTree tree = SqlParser.statementOrOpaque(insert, Dialect.POSTGRESQL);
            if (tree.root() instanceof Dml write) {
                List<String> head =
                        Expr.concat(List.of(write.target().relation().name()), write.listedColumns());
                write.all(ValuesList.class).stream()
                        .flatMap(values -> values.rows().stream())
                        .forEach(row -> tables.computeIfAbsent(head, unknown -> new ArrayList<>())
                                .add(new Row(
                                        row.values().stream()
                                                .map(value -> cell(value, tree))
                                                .toList(),
                                        false)));
            }
        }
        return tables.entrySet().stream()
                .map(table -> cut(
                        table.getKey().get(0),
                        table.getKey().subList(1, table.getKey().size()),
                        table.getValue()))
                .toList();
    }

    public static WitnessTable result(String title, Witness.Result result, Witness.Result other) {
        List<List<@Nullable String>> unmatched = new ArrayList<>(other.rows());
        List<Row> rows = new ArrayList<>();
        for (List<@Nullable String> row : result.rows()) {
            rows.add(new Row(
                    row.stream().map(value -> Objects.toString(value, "NULL")).toList(),
                    rows.size() < MAX_ROWS && !unmatched.remove(row)));
        }
        return cut(title, result.columns(), rows);
    }

    private static WitnessTable cut(String title, List<String> columns, List<Row> rows) {
        return new WitnessTable(
                title, columns, rows.stream().limit(MAX_ROWS).toList(), Math.max(0, rows.size() - MAX_ROWS));
    }

    private static String cell(Expr value, SqlTree tree) {
        return value instanceof Constant text && text.sql().startsWith("'")
                ? text.value()
                : tree.text(value).orElseThrow();
    }
}
