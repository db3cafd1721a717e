package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.evidence.Comparison;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Takes rows out of a database for as long as the statements still differ on it: first many at a time, then one by one. */
final class Shrinker {
    /** Bounds the work where a difference needs many rows. */
    private static final int MAX_ROWS_LOADED = 40_000;

    private final Trial trial;
    private final Constraints constraints;

    Shrinker(Trial trial, Constraints constraints) {
        this.trial = trial;
        this.constraints = constraints;
    }

    Trial.Run shrink(Trial.Run found) {
        Trial.Run best = found;
        int loaded = 0;
        for (int size = best.specimen().rows().size(); size > 0; ) {
            Trial.Run before = best;
            for (int start = 0; start < best.specimen().rows().size() && loaded < MAX_ROWS_LOADED; ) {
                List<Row> rows = new ArrayList<>(best.specimen().rows());
                rows.subList(start, Math.min(rows.size(), start + size)).clear();
                removeOrphans(rows);
                loaded += rows.size();
                Trial.Run run = trial.run(best.specimen().with(rows));
                if (run.is(Comparison.Outcome.DIFFERENT)) {
                    best = run;
                } else {
                    start += size;
                }
            }
            size = size > 1 ? (size + 1) / 2 : best.equals(before) ? 0 : 1;
        }
        return best;
    }

    /** The database would reject them too, but slowly. */
    private void removeOrphans(List<Row> rows) {
        for (boolean removed = true; removed; ) {
            List<Row> present = List.copyOf(rows);
            Map<ForeignKey, Set<List<String>>> targets = new HashMap<>();
            removed = rows.removeIf(row -> constraints.foreignKeys(constraints.table(row.table())).stream()
                    .anyMatch(key -> row.key(key.columns())
                            .filter(values -> !targets.computeIfAbsent(key, unused -> keys(present, key))
                                    .contains(values))
                            .isPresent()));
        }
    }

    private static Set<List<String>> keys(List<Row> rows, ForeignKey key) {
        return rows.stream()
                .filter(row -> row.table().equals(key.target()))
                .flatMap(row -> row.key(key.targetColumns()).stream())
                .collect(toImmutableSet());
    }
}
