package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.routine.CodePart;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the places where a query picks or numbers rows by an order that may have ties. */
final class TieBreakers {
    private static final String[] BY_POSITION = {
        "row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value"
    };

    private TieBreakers() {}

    /** Returns the query with its ties broken at random. Any of its results is valid for the original query. */
    static String brokenAtRandom(ParsedCall call) {
        Call edited = call.withStatementsEdited((statement, edits) -> {
            for (Node node : statement.tree().root().all(Node.class)) {
                addKeys(statement, decidingOrder(node, statement), ", random()", edits);
            }
        });
        return edited.sql();
    }

    /** Returns the query with the ties of its outermost ORDER BY broken by its result columns, descending. */
    static String brokenByResults(ParsedCall call, int columns) {
        CodePart last = call.statements().get(call.statements().size() - 1);
        String keys = IntStream.rangeClosed(1, columns)
                .mapToObj(column -> ", " + column + " DESC")
                .collect(joining());
        TextEdits edits = new TextEdits(call.call().sql());
        last.tree().query().ifPresent(query -> addKeys(last, query.page().order(), keys, edits));
        return edits.result();
    }

    static long sortKeys(ParsedCall call) {
        return call.all(SortKey.class).count();
    }

    /** Returns the sort keys by which the node itself picks, numbers or aggregates rows, if any. */
    private static List<SortKey> decidingOrder(Node node, CodePart statement) {
        if (node instanceof Select select) {
            boolean picks = !select.distinctOn().isEmpty()
                    || (!select.distinct() && select.page().hasLimitOrOffset());
            return picks && !select.page().withTies() ? select.page().order() : List.of();
        } else if (node instanceof Dml write) {
            return write.page().order();
        } else if (node instanceof Expr.Call call && call.window() != null) {
            boolean numbers = call.is(BY_POSITION)
                    || Ascii.toLowerCase(call.window().frame()).startsWith("rows");
            return numbers && holdsItsKeys(call, statement) ? call.window().order() : List.of();
        }
        return node instanceof Expr.Call call && call.simpleName().endsWith("_agg") && !call.distinct()
                ? call.order()
                : List.of();
    }

    /** Whether the keys stand within the call. A named window may also serve rank, to which ties matter. */
    private static boolean holdsItsKeys(Expr.Call call, CodePart statement) {
        return call.all(SortKey.class).stream()
                .flatMap(key -> statement.span(key).stream())
                .allMatch(key -> statement
                        .span(call)
                        .filter(whole -> whole.start() < key.start() && key.end() < whole.end())
                        .isPresent());
    }

    private static void addKeys(CodePart statement, List<SortKey> order, String keys, TextEdits edits) {
        if (!order.isEmpty()) {
            statement.span(order.get(order.size() - 1)).ifPresent(last -> edits.replace(last.end(), last.end(), keys));
        }
    }
}
