package dev.sqlverdict.propose.rewrite.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.Maps;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Select;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Removes duplicates with a hash, in parallel, instead of by the sort that a DISTINCT aggregate always needs.
 *
 * <pre>
 * SELECT status, count(DISTINCT customer_id) FROM orders GROUP BY status
 * SELECT status, count(customer_id) FROM (SELECT DISTINCT status, customer_id FROM orders) pairs GROUP BY status
 * </pre>
 */
final class DistinctBeforeCount implements SelectRule {

    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        List<Call> aggregates = select.aggregates();
        Set<List<Expr>> arguments = aggregates.stream().map(Call::arguments).collect(toImmutableSet());
        if (arguments.size() != 1
                || !aggregates.stream()
                        .allMatch(call -> call.distinct()
                                && call.arguments().size() == 1
                                && call.is("count", "sum", "avg")
                                && call.filter().isEmpty())
                || select.hasGroupingSets()
                || !select.inputs().isEmpty()
                || !context.aggregated(RuleContext.MANY_ROWS)) {
            return Stream.empty();
        }
        Select output = select.withCompleteGroupBy().withoutFromAndWhere();
        Projection projection =
                Projection.of(concat(output.groupBy(), aggregates.get(0).arguments()));
        FromItem rows = FromItem.of("once", select.rows(projection.items()).withDistinct(true));
        Select outer = Mapper.replacing(Maps.toMap(
                        aggregates, call -> call.withArgument(call.arguments().get(0))))
                .on(output);
        return Stream.of(new RuleApplication(
                projection.onto(rows).on(outer).join(rows),
                "duplicates are removed by hashing instead of by a sort in each group"));
    }
}
