package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.propose.rewrite.tree.Expr;
import dev.sqlverdict.propose.rewrite.tree.Expr.Between;
import dev.sqlverdict.propose.rewrite.tree.Expr.Infix;
import dev.sqlverdict.propose.rewrite.tree.Expr.Row;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Frees a date or time column from a cast or function that rounds it down.
 *
 * <pre>
 * created_at::date = $1
 * created_at >= CAST($1 AS date) AND created_at < CAST($1 AS date) + 1
 * </pre>
 */
final class UnwrapDate implements ConditionRule {
    @Override
    public Stream<Step> rewrite(Expr condition, List<Expr> beside) {
        List<Infix> bounds =
                condition instanceof Between between && between.operator().equals("BETWEEN")
                        ? List.of(
                                new Infix(between.subject(), ">=", between.low()),
                                new Infix(between.subject(), "<=", between.high()))
                        : Infix.comparisons(condition)
                                .filter(each -> each.right().isConstant())
                                .limit(1)
                                .toList();
        if (condition instanceof Infix in && in.is("IN") && in.right() instanceof Row row) {
            return unwrap(
                    row.values().stream()
                            .map(value -> new Infix(in.left(), "=", value))
                            .toList(),
                    Expr::or);
        }
        return bounds.isEmpty() ? Stream.empty() : unwrap(bounds, Expr::and);
    }

    private static Stream<Step> unwrap(List<Infix> comparisons, Function<List<Expr>, Expr> junction) {
        return Period.of(comparisons.get(0).left()).stream().flatMap(period -> {
            List<Expr> ranges = comparisons.stream()
                    .filter(comparison -> comparison.right().isConstant())
                    .flatMap(comparison -> period.range(comparison.operator(), comparison.right()).stream())
                    .toList();
            return ranges.size() < comparisons.size()
                    ? Stream.empty()
                    : Stream.of(new Step(
                            junction.apply(ranges),
                            "a range on the bare column can use an index or skip partitions",
                            period.restsOn()));
        });
    }
}
