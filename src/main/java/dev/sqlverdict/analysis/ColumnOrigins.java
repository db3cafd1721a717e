package dev.sqlverdict.analysis;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.ValuesList;
import dev.sqlverdict.sql.ast.With;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Replaces each column of a subquery, CTE or expanded view by the expression behind it, down to the columns of tables. The result
 * tells where values come from, and is not equivalent SQL: a set operation stands for one of its branches, a column of VALUES becomes
 * a {@link Row} of its values, and a column of {@code unnest} becomes that call.
 */
public final class ColumnOrigins implements Mapper {
    /** Limits an origin's size, which can multiply with each level of subqueries. */
    private static final int MAX_NODES = 20_000;

    private final Map<Relation, Node> bodies = new HashMap<>();
    private final Map<Relation, Table> tables;
    private final Map<Ref, Expr> origins = new HashMap<>();

    /** Makes a mapper for the nodes of this bound tree. */
    public ColumnOrigins(Node root) {
        tables = References.tables(root);
        root.all(FromItem.class).forEach(entry -> bodies.put(entry.relation(), entry.body()));
        root.all(With.Cte.class).forEach(cte -> bodies.put(cte.relation(), cte.query()));
    }

    @Override
    public Node apply(Node node) {
        if (!(node instanceof Ref column)) {
            return node.map(this);
        }
        // A recursive CTE meets its own column again, which then stays as it is.
        if (origins.putIfAbsent(column, column) == null) {
            Optional.ofNullable(bodies.get(column.relation()))
                    .flatMap(body -> result(body, position(column, body)))
                    .filter(origin -> origin.all(Node.class).size() <= MAX_NODES)
                    .ifPresent(origin -> origins.put(column, origin));
        }
        return origins.getOrDefault(column, column);
    }

    /** The relation does not list the column if a function's body has taken the place of its call. */
    private static int position(Ref column, Node body) {
        int position = column.relation().position(column.name());
        return position < 0 && body instanceof Query query ? query.names().indexOf(column.name()) : position;
    }

    /** Returns the origin of a result column of a query, a CTE or a function in FROM. */
    public Optional<Expr> result(Node body, int position) {
        List<Expr> results = List.of();
        if (body instanceof With with) {
            return result(with.body(), position);
        } else if (body instanceof FromItem.CteName name) {
            results = List.copyOf(name.cte().columns());
        } else if (body instanceof SetOperation operation) {
            return Stream.of(operation.left(), operation.right())
                    .flatMap(branch -> result(branch, position).stream())
                    .max(Comparator.comparingDouble(this::rowsBehind));
        } else if (body instanceof ValuesList values) {
            List<Expr> column = values.rows().stream()
                    .flatMap(row ->
                            row.values().stream().skip(Math.max(0, position)).limit(1))
                    .toList();
            return Optional.of(on(column.size() == 1 ? column.get(0) : new Row(column)));
        } else if (body instanceof Select select) {
            results = select.exprs();
        } else if (body instanceof Dml write) {
            results = Lists.transform(write.returning(), Item::expr);
        } else if (body instanceof FromItem.TableFunction function
                && function.call() instanceof Expr.Call call
                && call.is("unnest")) {
            results = Lists.transform(call.arguments(), array -> Expr.Call.of("unnest", array));
        }
        return position >= 0 && position < results.size() ? Optional.of(on(results.get(position))) : Optional.empty();
    }

    /** Returns the rows of the smallest table read. The branch with the most is the likeliest to have a value. */
    private double rowsBehind(Expr origin) {
        return origin.reads().stream()
                .mapToDouble(relation ->
                        tables.containsKey(relation) ? tables.get(relation).rows() : -1)
                .min()
                .orElse(-1);
    }
}
