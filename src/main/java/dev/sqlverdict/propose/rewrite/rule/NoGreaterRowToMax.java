package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds each group's greatest or least row without comparing all pairs of its rows.
 *
 * <pre>
 * NOT EXISTS (SELECT 1 FROM orders n WHERE n.customer_id = o.customer_id AND n.total > o.total)
 * (o.total < (SELECT max(n.total) FROM orders n WHERE n.customer_id = o.customer_id)) IS NOT TRUE
 * </pre>
 */
final class NoGreaterRowToMax implements ConditionRule {
    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        return CorrelatedSubquery.ofExists(condition.not())
                .filter(correlatedSubquery -> correlatedSubquery.others().size() == 1)
                .flatMap(correlatedSubquery -> Infix.comparisons(
                                correlatedSubquery.others().get(0))
                        .filter(test -> !test.is(Operator.EQUAL, Operator.NOT_EQUAL)
                                && test.left() instanceof Ref column
                                && correlatedSubquery.rest().relations().contains(column.relation())
                                && !test.right()
                                        .readsAny(correlatedSubquery.rest().relations())
                                && (Types.isExactNumber(Types.of(column)) || Types.isDateOrTimestamp(Types.of(column)))
                                && Types.compareAlike(column, test.right()))
                        .map(test -> {
                            Expr extreme =
                                    Call.of(test.is(Operator.GREATER, Operator.AT_LEAST) ? "max" : "min", test.left());
                            Select rows = correlatedSubquery
                                    .rest()
                                    .and(correlatedSubquery.equalities())
                                    .rows(List.of(Item.of(extreme)));
                            Expr beaten = new Infix(Subquery.of(rows), test.operator(), test.right());
                            return new RuleApplication(
                                    beaten.isNotTrue(),
                                    "each row is compared with its group's extreme value instead of with every other row");
                        }));
    }
}
