package dev.sqlverdict.verify.witness;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.evidence.Comparison;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Row;
import java.util.ArrayList;
import java.util.List;

/** Minimizes a counterexample by removing rows while the statements still differ, first in bulk, then singly. */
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
                // The database would reject orphans too, but slowly.
                rows = constraints.withoutOrphans(rows, ForeignKey::validated);
                loaded += rows.size();
                Trial.Run run = trial.run(best.specimen().with(rows));
                if (run.is(Comparison.Outcome.DIFFERENT)) {
                    best = run;
                } else {
                    start += size;
                }
            }
            if (size == 1 && best.equals(before)) {
                break;
            }
            size = (size + 1) / 2;
        }
        return best;
    }
}
