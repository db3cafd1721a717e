package dev.sqlverdict.evidence;

import java.util.List;

/**
 * What an index adds to the writes of its table.
 *
 * @param update for an update that is not HOT, that is, one that has to enter its row into every index
 * @param hotColumns those whose updates could be HOT without the index, and cannot with it
 * @param otherIndexes how many the table has already, all of which an update that is no longer HOT writes to
 */
public record WriteCost(PerRow insert, PerRow update, List<String> hotColumns, int otherIndexes) {
    public record PerRow(double micros, double walBytes) {}

    public boolean endsHotUpdates() {
        return !hotColumns.isEmpty();
    }
}
