package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.analysis.ResultOrder;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Window;
import java.util.List;
import java.util.Optional;

/** Finds the order in which a query block wants its rows, and how many of them it needs. */
final class WantedOrder {
    private WantedOrder() {}

    /** Returns the number of ordered rows after which the block stops, or infinity if it needs all. */
    static double rows(QueryBlock block) {
        Select select = block.select();
        if (block.firstRowOnly() || extreme(select).isPresent()) {
            return 1;
        }
        return select.isGrouped() || !select.windows().isEmpty()
                ? Double.POSITIVE_INFINITY
                : ResultOrder.rowsWanted(select.page());
    }

    static List<SortKey> wanted(Select select) {
        if (select.isGrouped()) {
            return ascending(extreme(select).map(List::of).orElse(select.groupBy()));
        } else if (!select.windows().isEmpty()) {
            Window window = select.windows().get(0);
            return Expr.concat(ascending(window.partition()), window.order());
        }
        return select.distinct() && select.page().order().isEmpty()
                ? ascending(select.exprs())
                : select.page().order();
    }

    /** SQLite seeks a minimum or maximum only if that is the one aggregate. */
    private static Optional<Expr> extreme(Select select) {
        return select.aggregates().stream()
                .filter(call -> select.groupBy().isEmpty()
                        && select.aggregates().size() == 1
                        && call.is("min", "max")
                        && call.arguments().size() == 1)
                .map(call -> call.arguments().get(0))
                .findFirst();
    }

    private static List<SortKey> ascending(List<Expr> exprs) {
        return exprs.stream().map(expr -> new SortKey(expr, "")).toList();
    }
}
