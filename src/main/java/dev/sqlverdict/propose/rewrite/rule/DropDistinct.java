package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.UniqueKeys;
import java.util.List;
import java.util.stream.Stream;

/**
 * Drops a DISTINCT that keys, grouping or an enclosing IN make needless.
 *
 * <pre>
 * SELECT DISTINCT c.id, c.email FROM customers c
 * SELECT c.id, c.email FROM customers c
 * </pre>
 */
final class DropDistinct implements SelectRule {
    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        if (!select.distinct() || select.hasGroupingSets()) {
            return Stream.empty();
        }
        if (context.parent() instanceof Subquery
                && context.ignoresDuplicates()
                && !select.page().hasLimitOrOffset()) {
            return Stream.of(new RuleApplication(
                    select.withDistinct(false), "without DISTINCT, the list of an IN can be joined like a table"));
        }
        UniqueKeys keys = UniqueKeys.given(select, select.exprs());
        boolean grouped = select.isGrouped() && select.exprs().containsAll(select.groupBy());
        return grouped || keys.pins(select.relations())
                ? Stream.of(new RuleApplication(
                        select.withDistinct(false),
                        "rows that are already distinct are not sorted or hashed",
                        grouped ? List.of() : keys.constraints(select)))
                : Stream.empty();
    }
}
