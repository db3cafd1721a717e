package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Nullability;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.With;
import dev.sqlverdict.sql.bind.Binder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT as SQLite plans it, with simple views and subqueries merged in and conditions pushed down.
 *
 * @param outer the block for each of whose rows it runs, if it is correlated
 * @param firstRowOnly whether it is asked only if it has a row
 */
record QueryBlock(Select select, @Nullable QueryBlock outer, boolean firstRowOnly) {
    /** Lists the statement's blocks, each after its outer block. Returns none if the statement cannot be parsed. */
    static List<QueryBlock> all(String sql, Catalog catalog) {
        List<QueryBlock> blocks = new ArrayList<>();
        Binder.bind(catalog.dialect().standard(sql), catalog)
                .query()
                .ifPresent(query -> collect(withCtesInPlace(query), null, false, blocks));
        return blocks;
    }

    /** The entries of FROM that are tables. */
    List<FromItem> stored() {
        return select.from().stream().filter(entry -> entry.table().isPresent()).toList();
    }

    /** The conjuncts that decide which of the entry's rows are wanted. */
    List<Expr> conditions(FromItem entry) {
        Stream<Expr> all = entry.isInner()
                ? select.conditions().stream()
                : Stream.concat(
                        entry.on().stream(),
                        select.where().stream()
                                .filter(test -> entry.relation().columns().stream()
                                        .anyMatch(column -> Nullability.rejects(test, column))));
        return all.filter(condition -> condition.reads().contains(entry.relation()))
                .toList();
    }

    /** The other entries of this block that the condition reads. */
    Set<Relation> partners(Expr condition, FromItem entry) {
        return condition.reads().stream()
                .filter(relation -> !relation.equals(entry.relation())
                        && select.entry(relation).isPresent())
                .collect(toImmutableSet());
    }

    /** A WITH query that is read once is planned like a subquery. */
    private static Query withCtesInPlace(Query query) {
        Query result = query;
        for (With.Cte written : query.all(With.Cte.class)) {
            Query before = result;
            With.Cte cte = before.all(With.Cte.class).stream()
                    .filter(each -> each.relation().equals(written.relation()))
                    .findFirst()
                    .orElseThrow();
            if (cte.storage() != With.Storage.MATERIALIZED
                    && cte.readers(before).size() == 1
                    && !cte.isRecursive()) {
                With.Cte emptied =
                        new With.Cte(cte.relation(), cte.storage(), Select.of(List.of(), List.of(), List.of()));
                Map<Node, Node> replacements = Map.of(cte, emptied, new FromItem.CteName(cte.relation()), cte.query());
                result = Mapper.deep(node -> node instanceof With.Cte || node instanceof FromItem.CteName
                                ? replacements.get(node)
                                : null)
                        .on(before);
            }
        }
        return result;
    }

    private static void collect(
            Query query, @Nullable QueryBlock outer, boolean firstRowOnly, List<QueryBlock> blocks) {
        if (query instanceof Select select) {
            QueryBlock block =
                    new QueryBlock(flattened(select), select.inputs().isEmpty() ? null : outer, firstRowOnly);
            blocks.add(block);
            for (FromItem entry : block.select.from()) {
                derived(entry)
                        .ifPresent(inner -> collect(
                                withPushedDown(inner, entry, block.select.filters(entry.relation())),
                                outer,
                                false,
                                blocks));
            }
            block.select
                    .allOutsideSubqueries(Subquery.class)
                    .forEach(inner -> collect(inner.query(), block, inner.isExists(), blocks));
        } else if (query instanceof With with) {
            with.ctes().forEach(cte -> collect(cte.query(), outer, false, blocks));
            collect(with.body(), outer, firstRowOnly, blocks);
        } else if (query instanceof Dml write && write.verb() == Dml.Verb.INSERT) {
            write.actions().stream()
                    .flatMap(action -> Stream.ofNullable(action.inserted()))
                    .flatMap(inserted -> Stream.ofNullable(inserted.rows()))
                    .forEach(rows -> collect(rows, outer, false, blocks));
        } else if (query instanceof Dml write) {
            collect(write.selection(), outer, false, blocks);
        } else if (query instanceof SetOperation operation) {
            Stream.of(operation.left(), operation.right())
                    .forEach(branch -> collect(branch, outer, firstRowOnly, blocks));
        }
    }

    private static Optional<Query> derived(FromItem entry) {
        return Optional.ofNullable(
                entry.body() instanceof Query query
                        ? query
                        : entry.body() instanceof FromItem.Stored stored ? stored.definition() : null);
    }

    private static Select flattened(Select select) {
        for (FromItem entry : select.from()) {
            if (derived(entry).orElse(null) instanceof Select inner
                    && inner.isRowByRow()
                    && !inner.page().hasLimitOrOffset()
                    && !inner.from().isEmpty()
                    && (entry.isInner() || inner.from().size() == 1)) {
                Select merged = inlining(inner, entry).on(select);
                List<FromItem> entries = new ArrayList<>(merged.from());
                int place = select.from().indexOf(entry);
                List<Expr> on = Expr.concat(entries.remove(place).on(), inner.where());
                entries.addAll(
                        place,
                        entry.isInner()
                                ? inner.from()
                                : List.of(inner.from().get(0).joined(entry.join(), on)));
                return flattened(merged.withFrom(entries).and(entry.isInner() ? on : List.of()));
            }
        }
        return select;
    }

    private static Query withPushedDown(Query query, FromItem entry, List<Expr> filters) {
        if (query instanceof SetOperation operation && !query.page().hasLimitOrOffset()) {
            return operation.withBranches(
                    withPushedDown(operation.left(), entry, filters),
                    withPushedDown(operation.right(), entry, filters));
        } else if (query instanceof Select select && !query.page().hasLimitOrOffset()) {
            return select.and(inlining(select, entry).on(filters).stream()
                    .filter(filter -> filter.allOutsideSubqueries(Expr.Call.class).stream()
                            .allMatch(Expr.Call::scalar))
                    .filter(filter -> select.windows().stream()
                            .allMatch(window -> window.partition().containsAll(filter.inputs())))
                    .toList());
        }
        return query;
    }

    /** Replaces the entry's columns by the expressions behind them. */
    private static Mapper inlining(Select inner, FromItem entry) {
        Map<Ref, Expr> behind = new HashMap<>();
        Streams.forEachPair(entry.relation().columns().stream(), inner.exprs().stream(), behind::putIfAbsent);
        return Mapper.deep((Node node) -> node instanceof Ref ? behind.get(node) : null);
    }
}
