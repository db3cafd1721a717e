package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a grouped, windowed or distinct subquery, view or CTE which keys its join will keep. The planner passes on only equality
 * with a constant.
 *
 * <pre>
 * FROM customers c JOIN (SELECT customer_id, sum(total) FROM orders GROUP BY customer_id) s ON s.customer_id = c.id WHERE c.vip
 * FROM customers c JOIN (SELECT customer_id, sum(total) FROM orders WHERE customer_id IN (SELECT c.id FROM customers c WHERE c.vip)
 *   GROUP BY customer_id) s ON s.customer_id = c.id WHERE c.vip
 * </pre>
 */
final class RestrictSubquery implements SelectRule {
    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        return select.from().stream()
                .flatMap(entry -> DerivedTable.of(entry, context)
                        .filter(derivedTable -> PredicatePushdown.isBarrier(derivedTable.query())
                                && derivedTable.query().inputs().isEmpty())
                        .flatMap(derivedTable -> select.conditionsFor(entry).stream()
                                .flatMap(Infix::equalities)
                                .filter(join -> join.left() instanceof Ref
                                        && join.left().readsOnly(entry.relation()))
                                .flatMap(join -> join.right() instanceof Ref other
                                        ? restriction(select, join.left(), other)
                                        : Stream.empty())
                                .filter(restriction -> !isRestricted(derivedTable.query(), restriction))
                                .flatMap(restriction ->
                                        PredicatePushdown.into(derivedTable.query(), entry.relation(), restriction)
                                                .stream())
                                .map(restricted -> new RuleApplication(
                                        select.replace(entry.relation(), entry.withBody(restricted)),
                                        "the subquery works only on the keys that the join keeps",
                                        derivedTable.restsOn()))));
    }

    /** Returns a condition on the column that follows from the filters on the other column's table. */
    private static Stream<Expr> restriction(Select select, Expr column, Ref other) {
        List<Expr> filters = select.filters(other.relation()).stream()
                .filter(filter -> !RuntimeErrors.canFail(filter))
                .toList();
        return select
                .entry(other.relation())
                .filter(entry -> entry.isInner() && entry.table().isPresent() && !filters.isEmpty())
                .stream()
                .flatMap(entry -> {
                    if (filters.stream()
                                    .allMatch(filter -> PredicatePushdown.isSimple(filter)
                                            && filter.inputs().equals(Set.of(other)))
                            && Types.of(column).equals(Types.of(other))) {
                        boolean passedOn = filters.stream()
                                .flatMap(Infix::equalities)
                                .findAny()
                                .isPresent();
                        return passedOn
                                ? Stream.empty()
                                : Stream.of(
                                        Mapper.replacing(Map.of(other, column)).on(Expr.and(filters)));
                    }
                    return Stream.of(Expr.in(
                            List.of(column), Select.of(List.of(Item.of(other)), List.of(entry.alone()), filters)));
                });
    }

    private static boolean isRestricted(Query query, Expr restriction) {
        List<String> lists = query.all(Subquery.class).stream()
                .map(subquery -> SqlPrinter.fingerprint(subquery.query()))
                .toList();
        return restriction.allOutsideSubqueries(Subquery.class).stream()
                .anyMatch(list -> lists.contains(SqlPrinter.fingerprint(list.query())));
    }
}
