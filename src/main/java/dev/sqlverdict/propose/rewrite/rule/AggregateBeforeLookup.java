package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.UniqueKeys;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Groups by the narrow keys first, and only then joins the tables that merely give the groups their labels.
 *
 * <pre>
 * SELECT c.name, count(*) FROM orders o JOIN days d ON ... JOIN customers c ON c.id = o.customer_id WHERE d.holiday GROUP BY c.name
 * SELECT c.name, coalesce(sum(grouped.count_rows), 0)::bigint AS count
 * FROM (SELECT o.customer_id, count(*) AS count_rows FROM orders o JOIN days d ON ... WHERE d.holiday GROUP BY o.customer_id) grouped
 * JOIN customers c ON c.id = grouped.customer_id GROUP BY c.name
 * </pre>
 */
final class AggregateBeforeLookup implements SelectRule {
    @Override
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        List<FromItem> labels =
                select.from().stream().filter(entry -> isLabel(select, entry)).toList();
        List<Relation> relations = Lists.transform(labels, FromItem::relation);
        List<Expr> joins = select.conditionsOn(relations);
        Select core = select.rows(List.of()).without(joins).remove(relations);
        // For a single table, AggregateBeforeJoin does the same.
        if (labels.isEmpty()
                || core.from().size() < (select.aggregates().isEmpty() ? 1 : 2)
                || !core.inputs().isEmpty()
                || core.from().stream().allMatch(entry -> entry.table().isEmpty())
                || labels.stream().flatMap(label -> label.table().stream()).noneMatch(context::groupsManyRowsOf)) {
            return Stream.empty();
        }
        Select outer = select.withCompleteGroupBy()
                .withoutFromAndWhere()
                .withFrom(Lists.transform(labels, FromItem::alone))
                .and(joins);
        return PartialAggregates.of(select, ImmutableSet.copyOf(core.relations()), false)
                .filter(partials -> partials.canGroup(outer, core))
                .map(partials -> new RuleApplication(
                        partials.assemble(
                                outer,
                                core,
                                "grouped",
                                (mapped, grouped) -> mapped.withFrom(concat(List.of(grouped), mapped.from()))
                                        .withJoinsFromWhere()),
                        "rows are grouped by their keys before the tables that label the groups are joined"));
    }

    /** Whether the entry is joined on its key to one other entry, and is neither filtered nor aggregated. */
    private static boolean isLabel(Select select, FromItem entry) {
        Set<Relation> own = Set.of(entry.relation());
        List<Expr> joins = select.conditionsOn(own);
        Select alone = Select.of(List.of(), List.of(entry.alone()), joins);
        return entry.isInner()
                && entry.table().isPresent()
                && select.filters(entry.relation()).isEmpty()
                && alone.reads().size() == 1
                && select.aggregates().stream().noneMatch(call -> call.readsAny(own))
                && UniqueKeys.given(alone, List.of()).pins(own);
    }
}
