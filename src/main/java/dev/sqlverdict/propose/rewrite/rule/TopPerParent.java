package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.TableName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the first rows of each group by walking the table that the group's column references, with one index probe for each.
 *
 * <pre>
 * SELECT DISTINCT ON (o.customer_id) o.id FROM orders o ORDER BY o.customer_id, o.created_at DESC
 * SELECT o.id FROM customers CROSS JOIN LATERAL (
 *   SELECT o.id, o.customer_id FROM orders o WHERE o.customer_id = customers.id ORDER BY o.created_at DESC LIMIT 1) o
 * ORDER BY o.customer_id
 * </pre>
 */
final class TopPerParent implements SelectRule {
    /** With fewer rows in a group, a probe for each costs more than one pass. */
    private static final int MIN_GROUP_ROWS = 8;

    private static final String WHY = "one index probe for each group replaces sorting all rows";

    @Override
    public Stream<Step> rewrite(Select select, Context context) {
        return Stream.concat(
                distinctOn(select, context),
                select.from().stream()
                        .flatMap(entry -> Definition.of(entry, context)
                                .flatMap(definition -> definition.query() instanceof Select inner
                                                && entry.isInner()
                                                && select.from().size() == 1
                                        ? ranked(select, entry, inner, context)
                                                .map(step -> new Step(
                                                        step.result(),
                                                        WHY,
                                                        concat(step.restsOn(), definition.restsOn())))
                                        : Stream.empty())));
    }

    private static Stream<Step> distinctOn(Select select, Context context) {
        if (select.isGrouped()
                || !select.windows().isEmpty()
                || select.distinctOn().isEmpty()) {
            return Stream.empty();
        }
        return references(select, select.distinctOn(), context).map(reference -> {
            FromItem parent = parent(reference, context);
            List<SortKey> groups = select.page().order().stream()
                    .filter(key -> select.distinctOn().contains(key.expr()))
                    .toList();
            Select outer = Select.of(select.items(), List.of(), List.of())
                    .withPage(select.page().withOrder(groups));
            Projection projection = Projection.of(select.ownColumnsIn(outer));
            Select probe =
                    select.rows(projection.items()).withPage(select.page().uncut());
            FromItem first = FromItem.of(
                    reference.child().relation().name(),
                    probe.and(reference.equalities(parent.relation()))
                            .withPage(new Page(
                                    probe.page().order().stream()
                                            .filter(key -> !groups.contains(key))
                                            .toList(),
                                    Constant.ONE,
                                    null)));
            return new Step(
                    projection.onto(first).on(outer).withFrom(List.of(parent, first)), WHY, reference.constraints());
        });
    }

    private static Stream<Step> ranked(Select select, FromItem entry, Select inner, Context context) {
        return Ranking.of(select, entry, inner)
                .filter(ranking ->
                        !inner.isGrouped() && Set.copyOf(inner.windows()).size() == 1)
                .flatMap(ranking -> references(inner, ranking.window().partition(), context)
                        .map(reference -> {
                            FromItem parent = parent(reference, context);
                            Select probe = JoinToLateral.unpartitioned(
                                            inner, ranking.window().partition())
                                    .and(reference.equalities(parent.relation()));
                            return new Step(
                                    select.withFrom(List.of(parent, entry.withBody(probe))),
                                    WHY,
                                    reference.constraints());
                        }));
    }

    private static Stream<Reference> references(Select select, List<Expr> group, Context context) {
        return select.from().stream()
                .filter(FromItem::isInner)
                .flatMap(entry ->
                        context.catalog().tables().values().stream().flatMap(target -> Reference.from(entry, target)))
                .filter(reference -> Set.copyOf(group).equals(Set.copyOf(reference.columns()))
                        && group.stream().allMatch(select::neverNull)
                        && reference.table().rows()
                                >= MIN_GROUP_ROWS * reference.target().rows());
    }

    private static FromItem parent(Reference reference, Context context) {
        Name name = reference.target().name();
        boolean onPath =
                context.catalog().resolve(null, name.name()).map(Table::name).equals(Optional.of(name));
        return FromItem.of(
                name.name(),
                new FromItem.Stored(
                        reference.target(), new TableName(onPath ? null : name.schema(), name.name()), null));
    }
}
