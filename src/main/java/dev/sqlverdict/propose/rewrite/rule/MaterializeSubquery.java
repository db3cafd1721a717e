package dev.sqlverdict.propose.rewrite.rule;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.With;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Computes once a grouped subquery that is written twice, or that a misjudged nested loop computes again and again.
 *
 * <pre>
 * SELECT ... FROM (SELECT ... GROUP BY ...) a, (the same) b
 * WITH shared AS MATERIALIZED (SELECT ... GROUP BY ...) SELECT ... FROM shared a, shared b
 * </pre>
 */
final class MaterializeSubquery implements RewriteRule {
    private static final int MANY_LOOPS = 10;

    @Override
    public Optional<RuleApplication> apply(Node node, RuleContext context) {
        if (node instanceof With.Cte cte) {
            boolean looped =
                    context.hasPlanNode("Aggregate", step -> step.loops() != null && step.loops() >= MANY_LOOPS);
            return Optional.of(new RuleApplication(
                            cte.withStorage(With.Storage.MATERIALIZED),
                            "the CTE is computed once instead of once for each row"))
                    .filter(application -> looped
                            && cte.storage() == With.Storage.DEFAULT
                            && cte.readers(context.root()).size() == 1
                            && isWorthStoring(cte.query()));
        }
        if (!(node instanceof Select select)) {
            return Optional.empty();
        }
        Map<String, List<FromItem>> copies = new LinkedHashMap<>();
        Set<Relation> local =
                select.all(With.Cte.class).stream().map(With.Cte::relation).collect(toImmutableSet());
        for (FromItem entry : select.all(FromItem.class)) {
            if (entry.body() instanceof Query query
                    && isWorthStoring(query)
                    && query.all(FromItem.CteName.class).stream().noneMatch(name -> local.contains(name.cte()))) {
                copies.computeIfAbsent(SqlPrinter.fingerprint(query), key -> new ArrayList<>())
                        .add(entry);
            }
        }
        return copies.values().stream()
                .filter(same -> same.size() > 1)
                .findFirst()
                .map(same -> {
                    With.Cte cte = With.Cte.of("shared", With.Storage.MATERIALIZED, (Query)
                            same.get(0).body());
                    Map<Node, Node> names = Maps.toMap(
                            Lists.transform(same, FromItem::body), body -> new FromItem.CteName(cte.relation()));
                    return new RuleApplication(
                            new With(List.of(cte), Mapper.deep(names::get).on(select)),
                            "a subquery that was written twice is computed once");
                });
    }

    private static boolean isWorthStoring(Query query) {
        return PredicatePushdown.isBarrier(query) && query.inputs().isEmpty() && Functions.isRepeatable(query);
    }
}
