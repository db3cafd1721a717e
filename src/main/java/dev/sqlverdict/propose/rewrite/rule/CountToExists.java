package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Stops counting at the first row where only "none" or "some" is asked.
 *
 * <pre>
 * (SELECT count(*) FROM orders o WHERE o.customer_id = c.id) > 0
 * EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id)
 * </pre>
 */
final class CountToExists implements RewriteRule {
    private static final Map<String, Boolean> MEANS_SOME =
            Map.of("> 0", true, "<> 0", true, ">= 1", true, "= 0", false, "<= 0", false, "< 1", false);

    @Override
    public Optional<RuleApplication> apply(Node node, RuleContext context) {
        if (node instanceof Select select
                && select.isScalarAggregate()
                && select.items().size() == 1
                && Functions.isRepeatable(select)) {
            return tests(select.exprs().get(0), count -> Stream.of(select.withItems(List.of(Item.of(count)))))
                    .map(test -> step(
                            Select.of(List.of(new Item(test, select.names().get(0), false)), List.of(), List.of())));
        }
        return node instanceof Infix test && Functions.isRepeatable(test)
                ? tests(test, count -> ScalarAggregate.of(count).map(ScalarAggregate::select))
                        .map(CountToExists::step)
                : Optional.empty();
    }

    private static RuleApplication step(Node result) {
        return new RuleApplication(
                result, "EXISTS stops at the first row and can run as a join, where the count reads them all");
    }

    private static Optional<Expr> tests(Expr condition, Function<Expr, Stream<Select>> counting) {
        return Infix.comparisons(condition)
                .flatMap(test -> {
                    Boolean some = test.right() instanceof Constant bound
                            ? MEANS_SOME.get(test.operator() + " " + bound.sql())
                            : null;
                    return some == null
                            ? Stream.<Expr>empty()
                            : counting.apply(test.left())
                                    .flatMap(CountToExists::exists)
                                    .map(exists -> some ? exists : exists.not());
                })
                .findFirst();
    }

    private static Stream<Expr> exists(Select select) {
        if (!(select.exprs().get(0) instanceof Call count
                        && count.is("count")
                        && count.arguments().size() == 1)
                || RuntimeErrors.canFail(count)) {
            return Stream.empty();
        }
        Expr counted = count.arguments().get(0);
        if (counted.equals(Constant.STAR) || (counted instanceof Constant constant && constant.isNumber())) {
            return Stream.of(Subquery.exists(select.and(count.filter())));
        }
        // IS NOT NULL looks inside a composite value, and count does not.
        return Types.isPlain(Types.of(counted))
                ? Stream.of(Subquery.exists(select.and(count.filter()).and(List.of(counted.isNotNull()))))
                : Stream.empty();
    }
}
