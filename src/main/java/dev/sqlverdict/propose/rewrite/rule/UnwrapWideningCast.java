package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Frees a column from a cast that changes no value, where the server can compare the two types as they are.
 *
 * <pre>
 * customer_id::numeric = 42
 * customer_id = 42
 * </pre>
 */
final class UnwrapWideningCast implements ConditionRule {
    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        return Infix.comparisons(condition).flatMap(test -> {
            if (!(test.left() instanceof Cast cast && cast.operand() instanceof Ref column) || cast.hasTypeModifier()) {
                return Stream.empty();
            }
            String from = Types.of(column);
            String to = Types.of(cast);
            Expr value = to.equals("numeric") ? test.right() : Types.typed(test.right(), cast.type());
            boolean widens = (Types.isInteger(from)
                            && Set.of("int8", "numeric").contains(to)
                            && Types.isInteger(Types.of(value)))
                    || (from.equals("date")
                            && to.equals("timestamp")
                            && Set.of("date", "timestamp").contains(Types.of(value)));
            return widens
                    ? Stream.of(new RuleApplication(new Infix(column, test.operator(), value), BARE_COLUMN))
                    : Stream.empty();
        });
    }
}
