package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import java.util.List;
import java.util.stream.Stream;

/**
 * Takes what every branch of an OR repeats out of it. The planner does this itself; it is for the other rules to see the join.
 *
 * <pre>
 * (t.a = o.a AND t.b = 1) OR (t.a = o.a AND t.c = 2)
 * t.a = o.a AND (t.b = 1 OR t.c = 2)
 * </pre>
 */
final class FactorCommonConjuncts implements ConditionRule {
    @Override
    public Stream<RuleApplication> rewrite(Expr condition, List<Expr> beside, RuleContext context) {
        List<Expr> branches = condition.disjuncts();
        List<Expr> common = branches.get(0).conjuncts().stream()
                .filter(conjunct -> branches.stream()
                        .allMatch(branch -> branch.conjuncts().stream().anyMatch(each -> same(each, conjunct))))
                .toList();
        if (branches.size() == 1 || common.isEmpty()) {
            return Stream.empty();
        }
        List<List<Expr>> rests = branches.stream()
                .map(branch -> branch.conjuncts().stream()
                        .filter(each -> common.stream().noneMatch(conjunct -> same(each, conjunct)))
                        .toList())
                .toList();
        List<Expr> any = rests.contains(List.of())
                ? List.of()
                : List.of(Expr.or(rests.stream().map(Expr::and).toList()));
        return Stream.of(
                new RuleApplication(Expr.and(concat(common, any)), "what the branches of the OR share is tested once"));
    }

    private static boolean same(Expr first, Expr second) {
        return first.equals(second) || Infix.comparisons(first).anyMatch(second::equals);
    }
}
