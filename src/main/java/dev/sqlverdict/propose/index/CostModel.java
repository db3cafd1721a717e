package dev.sqlverdict.propose.index;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.evidence.TableAccess;
import dev.sqlverdict.sql.Dialect;
import java.util.List;

/**
 * Estimates time roughly, in units of about one row read by a table scan. The estimates only pick what is worth
 * building, and measurements decide the rest.
 */
final class CostModel {
    /** The cost of descending a B-tree to its first match. */
    static final double DESCENT = 10;

    /** The cost of reading the first table page, however well the rows are clustered. */
    static final double FIRST_FETCH = 10;

    /** The cost of parsing, planning and the round trip, which no index saves. */
    static final double STATEMENT = 1000;

    /** The cost of joining, aggregating or sending a row that passed the conditions. */
    static final double PER_KEPT_ROW = 0.5;

    private static final double PER_ROW = 0.4;
    private static final double PER_BYTE = 1.0 / 150;
    private static final double PER_SCATTERED_ROW = 6;
    private static final double PER_SORTED_ROW = 1.5;
    private static final double PER_SEARCHED_ROW = 2;
    private static final double INDEX_ENTRY_BYTES = 24;

    private CostModel() {}

    /** Estimates the cost of the access as the plan does it now. */
    static double of(TableAccess access, Dialect dialect) {
        TableAccess.Work work = access.work();
        ValueWidths widths = new ValueWidths(access.table(), dialect);
        double correlation = work.indexes().stream()
                .mapToDouble(index -> correlation(widths, index.definition().keys()))
                .min()
                .orElse(0);
        double perRow =
                switch (work.method()) {
                    case TABLE_SCAN -> scan(widths.row());
                    case INDEX_ONLY -> scan(INDEX_ENTRY_BYTES);
                    case INDEX -> scan(INDEX_ENTRY_BYTES) + fetch(widths, correlation);
                };
        boolean searches = work.method() == TableAccess.Method.TABLE_SCAN
                && access.conditions().stream().anyMatch(SearchIndex::isSearch);
        boolean sorts = access.order() != null && access.order().sorted();
        return work.runs()
                * (DESCENT
                        + (work.method() == TableAccess.Method.INDEX ? FIRST_FETCH : 0)
                        + work.rowsRead() * (perRow + (searches ? PER_SEARCHED_ROW : 0))
                        + work.rowsKept() * afterwards(sorts));
    }

    /** The cost of reading one row or index entry of this width sequentially. */
    static double scan(double bytes) {
        return PER_ROW + bytes * PER_BYTE;
    }

    /** The cost of fetching the row of an index entry. */
    static double fetch(ValueWidths widths, double correlation) {
        return scan(widths.row()) + PER_SCATTERED_ROW * (1 - correlation * correlation);
    }

    /** The cost of processing one row that passed the conditions. */
    static double afterwards(boolean sorted) {
        return PER_KEPT_ROW + (sorted ? PER_SORTED_ROW : 0);
    }

    /** How closely the rows lie in the keys' order. An expression is taken to keep its columns' order. */
    static double correlation(ValueWidths widths, List<IndexDefinition.Key> keys) {
        return keys.stream()
                .flatMap(widths::columns)
                .map(Column::statistics)
                .mapToDouble(statistics -> statistics == null ? 0 : Math.abs(statistics.correlation()))
                .min()
                .orElse(0);
    }
}
