package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Nullability;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Optional;

/**
 * Probes the second query of an INTERSECT or EXCEPT for each row of the first, instead of reading both in full.
 *
 * <pre>
 * SELECT id FROM customers WHERE vip EXCEPT SELECT customer_id FROM orders
 * SELECT DISTINCT id FROM customers WHERE vip AND NOT EXISTS (SELECT 1 FROM orders WHERE customer_id = customers.id)
 * </pre>
 */
final class SetOperationToExists implements RewriteRule {
    @Override
    public Optional<RuleApplication> apply(Node node, RuleContext context) {
        if (!(node instanceof SetOperation operation)
                || operation.operator() == SetOperation.Kind.UNION
                || operation.keepsDuplicates()
                || !(operation.left() instanceof Select left && left.isPlainSet())
                || !(operation.right() instanceof Select right && right.isPlainSet())
                || !Functions.isRepeatable(operation)
                || RuntimeErrors.canFail(operation)) {
            return Optional.empty();
        }
        // Set operations take two NULLs for equal, and = does not.
        boolean comparable = Streams.zip(
                        left.fields().stream(),
                        right.fields().stream(),
                        (first, second) -> first.type().equals(second.type())
                                && Types.isPlain(first.type())
                                && !(first.nullable() && second.nullable()))
                .allMatch(Boolean::booleanValue);
        if (!comparable) {
            return Optional.empty();
        }
        Expr found = Subquery.exists(right.and(Streams.zip(right.exprs().stream(), left.exprs().stream(), Expr::eq)
                .toList()));
        Select result = left.and(List.of(operation.operator() == SetOperation.Kind.EXCEPT ? found.not() : found))
                .withDistinct(true)
                .withPage(left.positions().on(operation.page()));
        return Optional.of(new RuleApplication(
                result,
                "the second query is probed as a join instead of being read in full",
                Nullability.constraints(concat(left.exprs(), right.exprs()))));
    }
}
