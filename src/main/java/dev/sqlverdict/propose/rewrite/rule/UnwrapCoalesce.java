package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.stream.Stream;

/**
 * Frees a column from COALESCE. The planner drops the second half when the constants do not match.
 *
 * <pre>
 * coalesce(status, 'new') = $1
 * status = $1 OR (status IS NULL AND TEXT 'new' = $1)
 * </pre>
 */
final class UnwrapCoalesce implements ConditionRule {
    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        return Infix.comparisons(condition)
                .filter(test -> !test.is(Operator.NOT_EQUAL) && test.right().isConstant())
                .flatMap(test -> {
                    if (test.left() instanceof Call call
                            && call.is("coalesce")
                            && call.arguments().size() == 2
                            && call.arguments().get(0) instanceof Ref column
                            && call.arguments().get(1).isConstant()
                            && Types.of(call).equals(Types.of(column))
                            && Types.isPlain(Types.of(column))) {
                        Expr otherwise = new Infix(
                                Types.typed(call.arguments().get(1), Types.of(column)), test.operator(), test.right());
                        Expr split = Expr.or(List.of(
                                new Infix(column, test.operator(), test.right()),
                                Expr.and(List.of(column.isNull(), otherwise))));
                        return Stream.of(new RuleApplication(
                                split, "a comparison of the bare column can use an index and the column's statistics"));
                    }
                    return Stream.empty();
                });
    }
}
