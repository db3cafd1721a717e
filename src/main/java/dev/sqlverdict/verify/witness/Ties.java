package dev.sqlverdict.verify.witness;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.routine.CodePart;
import java.util.List;
import java.util.stream.IntStream;

/** Finds the places where a query picks or numbers rows by an order that may have ties. */
final class Ties {
    private static final String[] BY_POSITION = {
        "row_number", "ntile", "lag", "lead", "first_value", "last_value", "nth_value"
    };

    private Ties() {}

    /** The query with those ties broken at random. Whatever it returns, the query itself could have. */
    static String brokenAtRandom(ParsedCall call) {
        return call.withStatementsEdited((statement, edits) -> statement
                        .tree()
                        .root()
                        .all(Node.class)
                        .forEach(node -> addKeys(statement, decidingOrder(node, statement), ", random()", edits)))
                .sql();
    }

    /** The query with the ties of its outermost ORDER BY broken by its result columns, downwards. */
    static String brokenByResults(ParsedCall call, int columns) {
        CodePart last = call.statements().get(call.statements().size() - 1);
        String keys = IntStream.rangeClosed(1, columns)
                .mapToObj(column -> ", " + column + " DESC")
                .collect(joining());
        Edits edits = new Edits(call.call().sql());
        last.tree().query().ifPresent(query -> addKeys(last, query.page().order(), keys, edits));
        return edits.result();
    }

    /** How many keys all its ORDER BY clauses have. */
    static long sortKeys(ParsedCall call) {
        return call.all(SortKey.class).count();
    }

    /** The keys by which the node itself picks, numbers or gathers rows, if it does. */
    private static List<SortKey> decidingOrder(Node node, CodePart statement) {
        if (node instanceof Select select) {
            boolean picks = !select.distinctOn().isEmpty()
                    || (!select.distinct() && select.page().cuts());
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

    /** The keys of a named window stand elsewhere, and may also serve a function such as rank, to which ties matter. */
    private static boolean holdsItsKeys(Expr.Call call, CodePart statement) {
        return call.all(SortKey.class).stream()
                .flatMap(key -> statement.span(key).stream())
                .allMatch(key -> statement
                        .span(call)
                        .filter(whole -> whole.start() < key.start() && key.end() < whole.end())
                        .isPresent());
    }

    private static void addKeys(CodePart statement, List<SortKey> order, String keys, Edits edits) {
        if (!order.isEmpty()) {
            statement.span(order.get(order.size() - 1)).ifPresent(last -> edits.replace(last.end(), last.end(), keys));
        }
    }
}
