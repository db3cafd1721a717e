package dev.sqlverdict.propose.rewrite.rule;

import com.google.common.collect.Maps;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.With;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a table once for several branches of a union that each aggregate it to one row.
 *
 * <pre>
 * SELECT 'paid', count(*) FROM orders WHERE paid UNION ALL SELECT 'all', count(*) FROM orders
 * WITH totals AS (SELECT count(*) FILTER (WHERE paid) AS count_rows, count(*) AS count_rows_2 FROM orders)
 * SELECT 'paid', totals.count_rows AS count FROM totals UNION ALL SELECT 'all', totals.count_rows_2 AS count FROM totals
 * </pre>
 */
final class MergeUnionTotals implements RewriteRule {
    @Override
    public Optional<RuleApplication> apply(Node node, RuleContext context) {
        if (!(node instanceof SetOperation union) || !Functions.isRepeatable(union)) {
            return Optional.empty();
        }
        List<Select> totals = branches(union)
                .filter(branch ->
                        ScalarAggregate.isMovable(branch) && branch.inputs().isEmpty())
                .toList();
        return SharedScan.repeated(totals).findFirst().map(scan -> {
            With.Cte cte = With.Cte.of("totals", With.Storage.DEFAULT, scan.merged());
            FromItem entry = FromItem.of("totals", cte);
            Map<Select, Select> readers = Maps.toMap(
                    scan.members(),
                    member -> scan.columns(entry).on(scan.filtered(member)).join(entry));
            return new RuleApplication(
                    new With(List.of(cte), Mapper.replacing(readers).on(union)), SharedScan.WHY);
        });
    }

    private static Stream<Select> branches(Query query) {
        if (query instanceof SetOperation union) {
            return Stream.concat(branches(union.left()), branches(union.right()));
        }
        return query instanceof Select select ? Stream.of(select) : Stream.empty();
    }
}
