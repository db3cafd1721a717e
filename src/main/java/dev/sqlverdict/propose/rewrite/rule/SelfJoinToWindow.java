package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;

import com.google.common.collect.Maps;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Nulls;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.ast.Window;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Reads a table or CTE once where each row is compared with an aggregate of its own group, be that a correlated subquery, a
 * running total or a grouped copy in FROM.
 *
 * <pre>
 * SELECT o.id FROM orders o WHERE o.total > (SELECT avg(p.total) FROM orders p WHERE p.customer_id = o.customer_id)
 * SELECT o.id FROM (SELECT o.id, o.total, avg(o.total) OVER (PARTITION BY o.customer_id) AS avg_total FROM orders o) o
 * WHERE o.total > o.avg_total
 * </pre>
 */
final class SelfJoinToWindow implements SelectRule {
    @Override
    public Stream<Step> rewrite(Select select, Context context) {
        return select.from().stream()
                .filter(entry -> entry.isInner() && !select.hasGroupingSets())
                .flatMap(entry -> Stream.concat(
                        subqueries(select, entry),
                        select.from().stream().flatMap(copy -> groupedCopy(select, entry, copy))));
    }

    private static Stream<Step> subqueries(Select select, FromItem entry) {
        Map<Expr, Expr> values = new LinkedHashMap<>();
        for (Total total : Total.in(select)) {
            Correlation.of(total.select())
                    .filter(correlation -> !total.select().inputs().isEmpty() && fits(correlation, entry))
                    .forEach(correlation -> order(correlation, entry)
                            .ifPresent(order -> values.put(
                                    total.subquery(),
                                    windowed(correlation, entry, order).on(total.value()))));
        }
        return values.isEmpty()
                ? Stream.empty()
                : Stream.of(step(
                        select,
                        entry,
                        values,
                        Nulls.constraints(values.keySet().stream()
                                .flatMap(subquery -> subquery.inputs().stream())
                                .toList())));
    }

    private static Stream<Step> groupedCopy(Select select, FromItem entry, FromItem copy) {
        if (!(copy.isInner()
                && copy.body() instanceof Select grouped
                && !grouped.groupBy().isEmpty()
                && grouped.having().isEmpty()
                && grouped.where().isEmpty()
                && grouped.inputs().isEmpty()
                && grouped.output().here(Subquery.class).isEmpty()
                && Pushdown.passes(grouped, grouped.groupBy().get(0))
                && grouped.windows().isEmpty()
                && !grouped.distinct()
                && grouped.distinctOn().isEmpty()
                && grouped.from().size() == 1
                && grouped.groupBy().stream()
                        .allMatch(key -> key instanceof Ref && Types.hasOneSpelling(Types.of(key))))) {
            return Stream.empty();
        }
        Mapper onto = Mapper.redirecting(Map.of(grouped.relations().get(0), entry.relation()));
        Correlation correlation = new Correlation(
                grouped,
                grouped.groupBy().stream()
                        .map(key -> new Infix(key, Operator.EQUAL, onto.on(key)))
                        .toList(),
                List.of());
        if (!fits(correlation, entry)) {
            return Stream.empty();
        }
        Map<Expr, Expr> values = new LinkedHashMap<>();
        Streams.forEachPair(
                copy.relation().columns().stream(),
                onto.on(windowed(correlation, entry, List.of()).on(grouped.exprs())).stream(),
                values::put);
        Mapper mapper = Mapper.replacing(values);
        List<Expr> joins = select.conditions().stream()
                .filter(condition -> condition.reads().size() == 2
                        && correlation.outer().stream()
                                .anyMatch(key -> mapper.on(condition).equals(key.eq(key))))
                .toList();
        return joins.stream().map(mapper::on).distinct().count()
                        < correlation.outer().size()
                ? Stream.empty()
                : Stream.of(step(
                        select.without(joins)
                                .and(Nulls.excluded(correlation.outer(), List.of()))
                                .remove(Set.of(copy.relation())),
                        entry,
                        values,
                        Nulls.constraints(correlation.outer())));
    }

    private static boolean fits(Correlation correlation, FromItem entry) {
        Select rest = correlation.rest();
        return correlation.mirrors(entry)
                && !RuntimeErrors.canFail(rest.rows(Item.of(rest.aggregates())))
                && rest.aggregates().stream()
                        .allMatch(call -> !call.distinct()
                                && call.order().isEmpty()
                                && !call.name().endsWith("_agg"));
    }

    /** Returns the window's ORDER BY: no key for a whole group, and one for a running total up to the row's value. */
    private static Optional<List<SortKey>> order(Correlation correlation, FromItem entry) {
        if (correlation.others().size() != 1) {
            return Optional.<List<SortKey>>of(List.of())
                    .filter(none -> correlation.others().isEmpty());
        }
        return Infix.comparisons(correlation.others().get(0))
                .filter(test -> test.is(Operator.AT_MOST, Operator.AT_LEAST)
                        && test.right() instanceof Ref column
                        && !column.field().nullable()
                        && !test.left().equals(column)
                        && correlation.onto(entry).on(test.left()).equals(column))
                .map(test -> List.of(new SortKey(test.right(), test.is(Operator.AT_MOST) ? "" : "DESC")))
                .findFirst();
    }

    /** Turns aggregates into window functions. They filter out NULL keys, which match no row in a join. */
    private static Mapper windowed(Correlation correlation, FromItem entry, List<SortKey> order) {
        Window window = new Window(correlation.outer(), order, "");
        List<Expr> filter = concat(correlation.rest().conditions(), Nulls.excluded(correlation.inner(), List.of()));
        return Mapper.replacing(Maps.toMap(
                correlation.rest().aggregates(),
                call -> correlation.onto(entry).on(call.filtered(filter).over(window))));
    }

    private static Step step(Select select, FromItem entry, Map<Expr, Expr> values, List<String> restsOn) {
        Select outer = Mapper.replacing(values).on(select.groupedInFull());
        List<Call> windows = values.values().stream()
                .flatMap(value -> value.here(Call.class).stream())
                .filter(call -> call.window() != null)
                .toList();
        List<Ref> columns = Mapper.replacing(Maps.toMap(windows, call -> Constant.NULL))
                .on(outer)
                .columnsOf(entry.relation());
        Projection projection = Projection.of(concat(columns, windows));
        FromItem wrapped =
                FromItem.of(entry.relation().name(), Select.of(projection.items(), List.of(entry.alone()), List.of()));
        Select mapped = projection.onto(wrapped).on(outer);
        FromItem placed = wrapped.joined(
                entry.join(), mapped.entry(entry.relation()).orElseThrow().on());
        return new Step(
                mapped.replace(entry.relation(), placed),
                "a window function gets each group's aggregate in the one pass over the rows",
                restsOn);
    }
}
