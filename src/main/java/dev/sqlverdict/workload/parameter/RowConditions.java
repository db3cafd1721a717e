package dev.sqlverdict.workload.parameter;

import com.google.common.graph.ElementOrder;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import dev.sqlverdict.analysis.ColumnOrigins;
import dev.sqlverdict.analysis.PlaceholderUse;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Collects what rows of a statement's tables must satisfy together, so that the statement finds them. */
final class RowConditions {
    private final ColumnOrigins origins;
    private final Set<Expr> conditions = new LinkedHashSet<>();

    private RowConditions(ColumnOrigins origins) {
        this.origins = origins;
    }

    /** Returns the conjuncts of all query levels, traced to table columns, and then the equalities that they imply. */
    static List<Expr> of(Node root, ColumnOrigins origins) {
        RowConditions collector = new RowConditions(origins);
        collector.visit(root, true);
        collector.addImpliedEqualities();
        return List.copyOf(collector.conditions);
    }

    /** @param required whether the outer query's rows need a match in this part, as in EXISTS and unlike NOT EXISTS */
    private void visit(Node node, boolean required) {
        Select select = node instanceof Dml write ? write.selection() : node instanceof Select query ? query : null;
        List<Expr> conjuncts = select == null ? List.of() : conjuncts(select);
        Set<Ref> outer = select == null || required ? Set.of() : select.inputs();
        for (Expr conjunct : conjuncts) {
            if (Collections.disjoint(conjunct.inputs(), outer)) {
                add(conjunct);
            }
        }
        for (Node child : node.children()) {
            boolean sought = child instanceof Expr condition && needsMatch(condition) && conjuncts.contains(condition);
            if (sought) {
                child.allOutsideSubqueries(Subquery.class).forEach(subquery -> visit(subquery.query(), true));
            } else {
                visit(child, required && !(child instanceof Subquery));
            }
        }
    }

    private static boolean needsMatch(Expr conjunct) {
        return conjunct instanceof Subquery
                || (conjunct instanceof Infix infix && infix.is(Operator.IN, Operator.EQUAL));
    }

    /** Outer joins count as inner ones, except for the side of a left join that the query wants to be absent. */
    private static List<Expr> conjuncts(Select select) {
        List<FromItem> entries = FromItem.withNested(select.from());
        List<Relation> absent = entries.stream()
                .filter(entry -> entry.join() == FromItem.Join.LEFT)
                .map(FromItem::relation)
                .filter(relation -> relation.columns().stream()
                        .anyMatch(column -> select.where().contains(column.isNull())))
                .toList();
        return Stream.concat(entries.stream().flatMap(entry -> entry.on().stream()), select.where().stream())
                .filter(conjunct -> !conjunct.readsAny(absent))
                .toList();
    }

    private void add(Expr conjunct) {
        if (conjunct instanceof Infix infix
                && infix.is(Operator.IN, Operator.EQUAL)
                && infix.right() instanceof Subquery subquery) {
            List<Expr> operands = infix.left() instanceof Row row ? row.values() : List.of(infix.left());
            for (int position = 0; position < operands.size(); position++) {
                Expr operand = origins.on(operands.get(position));
                origins.result(subquery.query(), position).ifPresent(result -> conditions.add(operand.eq(result)));
            }
        } else {
            conditions.addAll(origins.on(conjunct).conjuncts());
        }
    }

    /**
     * After {@code c.id = $1 AND o.customer_id = c.id}, the placeholder equals both columns, and only the second shows
     * which values are common. Columns that equal one placeholder also equal each other.
     */
    private void addImpliedEqualities() {
        MutableGraph<Expr> equal = GraphBuilder.undirected()
                .allowsSelfLoops(true)
                .incidentEdgeOrder(ElementOrder.stable())
                .build();
        for (Expr condition : conditions) {
            if (condition instanceof Infix infix && infix.is(Operator.EQUAL)) {
                equal.putEdge(infix.left(), infix.right());
            }
        }
        for (Expr value : equal.nodes()) {
            if (value.inputs().isEmpty()
                    && !PlaceholderUse.placeholdersIn(value).isEmpty()) {
                List<Expr> columns = Graphs.reachableNodes(equal, value).stream()
                        .filter(Ref.class::isInstance)
                        .toList();
                columns.forEach(column -> conditions.addAll(
                        List.of(column.eq(value), columns.get(0).eq(column))));
            }
        }
    }
}
