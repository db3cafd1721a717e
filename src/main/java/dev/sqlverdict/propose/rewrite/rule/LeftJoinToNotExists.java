package dev.sqlverdict.propose.rewrite.rule;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Nullability;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says "has no match" in the way that the planner recognises and estimates, whichever column was tested for NULL.
 *
 * <pre>
 * FROM orders o LEFT JOIN payments p ON p.order_id = o.id WHERE p.id IS NULL
 * FROM orders o WHERE NOT EXISTS (SELECT 1 FROM payments p WHERE p.order_id = o.id)
 * </pre>
 */
final class LeftJoinToNotExists implements SelectRule {
    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        return select.from().stream()
                .filter(entry -> !entry.isInner())
                .flatMap(entry -> entry.relation().columns().stream()
                        .filter(column -> select.where().contains(column.isNull())
                                && Nullability.isNeverNull(column, entry.on())
                                && Types.isPlain(Types.of(column)))
                        .flatMap(column -> {
                            Select rest =
                                    select.without(List.of(column.isNull())).remove(Set.of(entry.relation()));
                            Expr none = Subquery.exists(Select.of(List.of(), List.of(entry.alone()), entry.on()))
                                    .not();
                            boolean recognised =
                                    entry.on().stream().anyMatch(condition -> Nullability.rejects(condition, column));
                            return recognised || rest.readsAny(Set.of(entry.relation()))
                                    ? Stream.empty()
                                    : Stream.of(new RuleApplication(
                                            rest.and(List.of(none)),
                                            "an anti join stops at the first match and is estimated better than a filtered outer join",
                                            Nullability.constraints(List.of(column))));
                        }));
    }
}
