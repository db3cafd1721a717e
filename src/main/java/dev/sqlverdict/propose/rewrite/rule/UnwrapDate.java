package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Operator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Frees a date or time column from a cast or function that rounds it down. In a time zone a day may not begin at one clear
 * midnight, so there a looser range goes before the condition.
 *
 * <pre>
 * created_at::date = DATE '2024-03-15'
 * created_at >= DATE '2024-03-15' AND created_at < DATE '2024-03-15' + 1
 * </pre>
 */
final class UnwrapDate implements ConditionRule {
    private static final String WHY = "a range on the bare column can use an index or skip partitions";

    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        List<Infix> comparisons = comparisons(condition);
        return comparisons.stream()
                .limit(1)
                .flatMap(first -> DatePeriod.of(first.left()).stream())
                .flatMap(period -> {
                    boolean exact = period.isRegular();
                    List<Expr> ranges = comparisons.stream()
                            .filter(comparison -> comparison.right().isConstant())
                            .flatMap(comparison -> period
                                    .range(comparison.operator(), comparison.right())
                                    .map(range -> exact ? range : period.loosened(range, comparison.right()))
                                    .stream())
                            .toList();
                    if (ranges.size() < comparisons.size()) {
                        return Stream.empty();
                    }
                    Expr range = condition instanceof Between ? Expr.and(ranges) : Expr.or(ranges);
                    if (exact) {
                        return Stream.of(new RuleApplication(range, WHY, period.restsOn()));
                    }
                    List<Expr> present = beside.stream()
                            .flatMap(conjunct -> conjunct.all(Expr.class).stream())
                            .toList();
                    return !present.containsAll(range.conjuncts())
                            ? Stream.of(new RuleApplication(Expr.and(List.of(range, condition)), WHY, period.restsOn()))
                            : Stream.empty();
                });
    }

    private static List<Infix> comparisons(Expr condition) {
        if (condition instanceof Between) {
            return Between.bounds(condition);
        } else if (condition instanceof Infix in && in.is(Operator.IN) && in.right() instanceof Row row) {
            return row.values().stream()
                    .map(value -> new Infix(in.left(), Operator.EQUAL, value))
                    .toList();
        }
        return Infix.comparisons(condition)
                .filter(each -> each.right().isConstant())
                .limit(1)
                .toList();
    }
}
