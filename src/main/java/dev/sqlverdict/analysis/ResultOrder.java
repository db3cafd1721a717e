package dev.sqlverdict.analysis;

import com.google.common.primitives.Doubles;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Position;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works out what a parsed or bound query promises about the order and the choice of its rows. */
public final class ResultOrder {
    /**
     * A query without its LIMIT, OFFSET and locks, which also returns its sort keys.
     *
     * @param keys the positions of the sort keys among its columns, from 0
     */
    public record Unlimited(Query query, List<Integer> keys) {}

    private ResultOrder() {}

    /** Changes a parsed query so that its result shows which rows tie. It needs the names of the result columns. */
    public static Unlimited unlimited(Query query, List<String> columns) {
        List<Integer> keys = new ArrayList<>();
        List<Item> added = new ArrayList<>();
        for (SortKey key : query.page().order()) {
            if (key.expr() instanceof Position position) {
                keys.add(position.index());
            } else if (key.expr() instanceof ColumnName name
                    && name.relation() == null
                    && columns.contains(name.name())) {
                keys.add(columns.indexOf(name.name()));
            } else {
                keys.add(columns.size() + added.size());
                added.add(new Item(key.expr(), "sqlverdict_key_" + added.size(), false));
            }
        }
        Query whole = query.withPage(Page.ALL.withOrder(query.page().order()));
        if (whole.withoutCtes() instanceof Select select) {
            whole = Mapper.swapping(select, select.withItems(Expr.concat(select.items(), added)))
                    .on(whole);
        }
        return new Unlimited(whole, keys);
    }

    /** Whether some part may pick among ties, so that another plan can correctly return other values. */
    public static boolean leavesChoicesToThePlan(Query query) {
        return query.withPage(Page.ALL).all(Node.class).stream()
                .anyMatch(part -> (part instanceof Page page && page.hasLimitOrOffset())
                        || (part instanceof Select select
                                && !select.distinctOn().isEmpty())
                        || (part instanceof Subquery subquery
                                && subquery.keyword().equals("ARRAY"))
                        || (part instanceof Call call && collectsInOrder(call.simpleName()))
                        || part instanceof Window
                        || part instanceof Opaque);
    }

    /** Returns how many rows are read before the query can stop. That is infinite unless its LIMIT is a number. */
    public static double rowsWanted(Page page) {
        return number(page.limit()).orElse(Double.POSITIVE_INFINITY)
                + number(page.offset()).orElse(0.0);
    }

    private static boolean collectsInOrder(String function) {
        return function.endsWith("agg")
                || function.equals("group_concat")
                || function.matches("jsonb?_group_(array|object)");
    }

    private static Optional<Double> number(@Nullable Expr expr) {
        return Optional.ofNullable(expr instanceof Constant constant ? Doubles.tryParse(constant.value()) : null);
    }
}
