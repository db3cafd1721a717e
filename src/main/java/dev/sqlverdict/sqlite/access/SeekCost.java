package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.analysis.IndexExpressions;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.AccessReader;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.TableAccess;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.catalog.OlderVersions;
import dev.sqlverdict.sqlite.run.SqlitePlanReader;
import dev.sqlverdict.sqlite.run.SqliteRunner;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Adds the cost of table lookups to a count of VM steps. Going from an index to a row is one VM step, but takes as long
 * as dozens unless the rows lie in the index's order. The cost comes from the plan and the data alone, so it is
 * repeatable.
 *
 * <p>An index that covers a statement only by an expression is charged too, since an older SQLite does visit the rows.
 *
 * @param catalog with the indexes that have been built
 */
public record SeekCost(AccessReader reader, Supplier<Catalog> catalog, Predicate<String> isRewrite)
        implements SqliteRunner.HiddenWorkEstimator {
    private static final double STEPS_IF_CACHED = 8;
    private static final double STEPS_FOR_A_PAGE = 32;

    /** SQLite's default size of the page cache. */
    private static final double CACHE_BYTES = 2 << 20;

    /** No loop reaches a row in fewer VM steps, which caps a row estimate that is too high. */
    private static final double MIN_STEPS_PER_ROW = 4;

    @Override
    public long weigh(Call call, Plan plan, long steps) {
        Catalog known = catalog.get();
        Set<Name> unread = plan.root()
                .nodes()
                .filter(node ->
                        SqlitePlanReader.line(node).contains(" USING INDEX ") || coversByExpression(node, known))
                .flatMap(node -> Stream.ofNullable(node.index()))
                .collect(Collectors.toCollection(TreeSet::new));
        if (unread.isEmpty()) {
            return steps;
        }
        double most = steps / MIN_STEPS_PER_ROW;
        // A table may have a second access that stands for the same work, so equal charges count once.
        Set<Map.Entry<List<Index>, Long>> charges = new HashSet<>();
        for (TableAccess access : reader.read(plan, known)) {
            TableAccess.Work work = access.work();
            work.indexes().forEach(index -> unread.remove(index.name()));
            if (work.method() == TableAccess.Method.INDEX
                    || work.indexes().stream().anyMatch(index -> fetchesColumns(index, known))) {
                charges.add(Map.entry(
                        work.indexes(),
                        Math.round(Math.min(work.runs() * work.rowsRead(), most)
                                * stepsPerSeek(access.table(), work.indexes()))));
            }
        }
        // Where the text cannot be read, the doubt goes against a rewrite: it pays the most, and an original nothing.
        double doubt = !isRewrite.test(call.sql())
                ? 0
                : unread.stream()
                        .flatMap(name -> known.resolveIndex(null, name.name()).stream())
                        .mapToDouble(index -> most
                                * stepsPerSeek(
                                        known.table(index.definition().table()).orElseThrow(), List.of(index)))
                        .max()
                        .orElse(0);
        return steps + charges.stream().mapToLong(Map.Entry::getValue).sum() + Math.round(doubt);
    }

    private static boolean coversByExpression(Plan.Node node, Catalog catalog) {
        return SqlitePlanReader.line(node).contains(" COVERING INDEX ")
                && Optional.ofNullable(node.index())
                        .flatMap(name -> catalog.resolveIndex(null, name.name()))
                        .filter(index -> fetchesColumns(index, catalog))
                        .isPresent();
    }

    private static boolean fetchesColumns(Index index, Catalog catalog) {
        return catalog.table(index.definition().table()).stream()
                .anyMatch(table ->
                        !OlderVersions.columnsFetched(index.definition(), table).isEmpty());
    }

    private static double stepsPerSeek(Table table, List<Index> indexes) {
        double correlation = indexes.stream()
                .flatMap(index -> index.definition().keys().stream())
                .flatMap(key -> IndexExpressions.columns(key, table, Dialect.SQLITE).stream())
                .flatMap(column -> Stream.ofNullable(column.statistics()))
                .mapToDouble(statistics -> Math.abs(statistics.correlation()))
                .min()
                .orElse(0);
        return (1 - correlation * correlation)
                * (STEPS_IF_CACHED + STEPS_FOR_A_PAGE * Math.max(0, 1 - CACHE_BYTES / table.bytes()));
    }
}
