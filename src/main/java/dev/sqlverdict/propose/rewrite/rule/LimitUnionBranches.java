package dev.sqlverdict.propose.rewrite.rule;

import com.google.common.collect.Maps;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Position;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes from each branch of a UNION ALL only as many rows as the page can need.
 *
 * <pre>
 * SELECT ... UNION ALL SELECT ... ORDER BY created_at LIMIT 20
 * (SELECT ... ORDER BY created_at LIMIT 20) UNION ALL (SELECT ... ORDER BY created_at LIMIT 20) ORDER BY created_at LIMIT 20
 * </pre>
 */
final class LimitUnionBranches implements RewriteRule {
    @Override
    public Optional<RuleApplication> apply(Node node, RuleContext context) {
        if (!(node instanceof Query query)
                || !(query.page().limit() instanceof Constant limit)
                || query.page().order().isEmpty()
                || !Functions.isRepeatable(query)) {
            return Optional.empty();
        }
        Expr offset = query.page().offset();
        Expr count = offset == null
                ? limit
                : new Infix(Types.typed(limit, "bigint"), Operator.PLUS, Types.typed(offset, "bigint"));
        Optional<Query> limited = Optional.empty();
        if (query instanceof SetOperation union) {
            limited = limit(union.withPage(Page.ALL), union.page().order(), count)
                    .map(branches -> branches.withPage(union.page()));
        } else if (query instanceof Select select
                && select.isRowByRow()
                && select.where().isEmpty()
                && select.from().size() == 1
                && select.from().get(0).body() instanceof SetOperation union) {
            FromItem entry = select.from().get(0);
            Map<Expr, Expr> positions = Maps.toMap(
                    List.<Expr>copyOf(entry.relation().columns()),
                    column -> new Position(entry.relation().columns().indexOf(column)));
            limited = limit(union, Mapper.replacing(positions).on(select.page().order()), count)
                    .map(branches -> select.withFrom(List.of(entry.withBody(branches))));
        }
        return limited.map(result ->
                new RuleApplication(result, "each branch of the union stops after the rows that the page can need"));
    }

    private static Optional<Query> limit(Query query, List<SortKey> order, Expr count) {
        if (!query.page().equals(Page.ALL) || !order.stream().allMatch(key -> key.expr() instanceof Position)) {
            return Optional.empty();
        } else if (query instanceof SetOperation union
                && union.operator() == SetOperation.Kind.UNION
                && union.keepsDuplicates()) {
            // A branch must sort as the union does, so the types must agree.
            return order.stream()
                            .anyMatch(key -> union.fields()
                                    .get(((Position) key.expr()).index())
                                    .type()
                                    .equals(Types.UNKNOWN))
                    ? Optional.empty()
                    : limit(union.left(), order, count)
                            .flatMap(left ->
                                    limit(union.right(), order, count).map(right -> union.withBranches(left, right)));
        }
        return query instanceof Select select && select.isRowByRow()
                ? Optional.of(select.withPage(new Page(select.positions().on(order), count, null)))
                : Optional.empty();
    }
}
