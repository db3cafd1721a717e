package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.Lists;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Operator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Turns the spelled-out condition of keyset paging into a row comparison, at which an index scan can start. Where the directions
 * differ, it bounds the first column instead.
 *
 * <pre>
 * created_at < $1 OR (created_at = $1 AND id < $2)
 * (created_at, id) < ($1, $2)
 * </pre>
 */
final class CompareRows implements ConditionRule {
    private static final String WHY = "an index scan can start at the first row of the page";

    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        return firstColumns(condition)
                .flatMap(first -> chain(condition)
                        .map(chain -> new RuleApplication(
                                new Infix(
                                        new Row(Lists.transform(chain, Infix::left)),
                                        chain.get(chain.size() - 1).operator(),
                                        new Row(Lists.transform(chain, Infix::right))),
                                WHY))
                        .or(() -> {
                            Expr bound =
                                    new Infix(first.left(), first.operator().orEqual(), first.right());
                            return beside.contains(condition) && !beside.contains(bound)
                                    ? Optional.of(new RuleApplication(Expr.and(List.of(bound, condition)), WHY))
                                    : Optional.empty();
                        })
                        .stream());
    }

    /** Finds a strict comparison of a column with a value, where every other branch tests them for equality. */
    private static Stream<Infix> firstColumns(Expr condition) {
        List<Expr> branches = condition.disjuncts();
        return branches.stream()
                .flatMap(CompareRows::bounds)
                .filter(first -> first.is(Operator.LESS, Operator.GREATER)
                        && branches.size() > 1
                        && branches.stream()
                                        .filter(branch ->
                                                branch.conjuncts().stream().anyMatch(each -> isTie(each, first)))
                                        .count()
                                == branches.size() - 1);
    }

    /** Returns one comparison for each sort column, if they all have the same direction. */
    private static Optional<List<Infix>> chain(Expr condition) {
        if (condition.disjuncts().size() == 1) {
            return bounds(condition).findFirst().map(List::of);
        }
        return firstColumns(condition).findFirst().flatMap(first -> {
            List<List<Expr>> tied = condition.disjuncts().stream()
                    .filter(branch -> bounds(branch).noneMatch(first::equals))
                    .map(branch -> branch.conjuncts().stream()
                            .filter(each -> !isTie(each, first))
                            .toList())
                    .toList();
            return tied.contains(List.of())
                    ? Optional.empty()
                    : chain(Expr.or(tied.stream().map(Expr::and).toList()))
                            .filter(rest -> rest.get(0)
                                    .operator()
                                    .orEqual()
                                    .equals(first.operator().orEqual()))
                            .map(rest -> concat(List.of(first), rest));
        });
    }

    private static Stream<Infix> bounds(Expr condition) {
        return Infix.comparisons(condition)
                .filter(each -> !each.is(Operator.EQUAL, Operator.NOT_EQUAL)
                        && each.left() instanceof Ref
                        && each.right().isConstant());
    }

    private static boolean isTie(Expr condition, Infix bound) {
        return Infix.comparisons(condition).anyMatch(bound.left().eq(bound.right())::equals);
    }
}
