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
    public Stream<RuleApplication> rewrite(Select select, RuleContext context) {
        return Stream.concat(
                distinctOn(select, context),
                select.from().stream()
                        .flatMap(entry -> DerivedTable.of(entry, context)
                                .flatMap(derivedTable -> derivedTable.query() instanceof Select inner
                                                && entry.isInner()
                                                && select.from().size() == 1
                                        ? ranked(select, entry, inner, context)
                                                .map(application -> new RuleApplication(
                                                        application.result(),
                                                        WHY,
                                                        concat(application.restsOn(), derivedTable.restsOn())))
                                        : Stream.empty())));
    }

    private static Stream<RuleApplication> distinctOn(Select select, RuleContext context) {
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
                    select.rows(projection.items()).withPage(select.page().withoutLimitAndOffset());
            FromItem first = FromItem.of(
                    reference.child().relation().name(),
                    probe.and(reference.equalities(parent.relation()))
                            .withPage(new Page(
                                    probe.page().order().stream()
                                            .filter(key -> !groups.contains(key))
                                            .toList(),
                                    Constant.ONE,
                                    null)));
            return new RuleApplication(
                    projection.onto(first).on(outer).withFrom(List.of(parent, first)), WHY, reference.constraints());
        });
    }

    private static Stream<RuleApplication> ranked(Select select, FromItem entry, Select inner, RuleContext context) {
        return RowNumberFilter.of(select, entry, inner)
                .filter(numberFilter ->
                        !inner.isGrouped() && Set.copyOf(inner.windows()).size() == 1)
                .flatMap(numberFilter -> references(inner, numberFilter.window().partition(), context)
                        .map(reference -> {
                            FromItem parent = parent(reference, context);
                            Select probe = JoinToLateral.unpartitioned(
                                            inner, numberFilter.window().partition())
                                    .and(reference.equalities(parent.relation()));
                            return new RuleApplication(
                                    select.withFrom(List.of(parent, entry.withBody(probe))),
                                    WHY,
                                    reference.constraints());
                        }));
    }

    private static Stream<TrustedForeignKey> references(Select select, List<Expr> group, RuleContext context) {
        return select.from().stream()
                .filter(FromItem::isInner)
                .flatMap(entry -> context.catalog().tables().values().stream()
                        .flatMap(target -> TrustedForeignKey.from(entry, target)))
                .filter(reference -> Set.copyOf(group).equals(Set.copyOf(reference.columns()))
                        && group.stream().allMatch(select::neverNull)
                        && reference.table().rows()
                                >= MIN_GROUP_ROWS * reference.target().rows());
    }

    private static FromItem parent(TrustedForeignKey reference, RuleContext context) {
        Name name = reference.target().name();
        boolean onPath =
                context.catalog().resolve(null, name.name()).map(Table::name).equals(Optional.of(name));
        return FromItem.of(
                name.name(),
                new FromItem.Stored(
                        reference.target(), new TableName(onPath ? null : name.schema(), name.name()), null));
    }
}
