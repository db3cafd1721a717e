package dev.sqlverdict.verify.witness;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.evidence.ResultComparison;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.generate.TableConstraints;
import java.util.ArrayList;
import java.util.List;

/** Minimizes a counterexample by removing rows while the statements still differ, first in bulk, then singly. */
final class WitnessShrinker {
    /** Bounds the work where a difference needs many rows. */
    private static final int MAX_ROWS_LOADED = 40_000;

    private final PairRunner runner;
    private final TableConstraints constraints;

    WitnessShrinker(PairRunner runner, TableConstraints constraints) {
        this.runner = runner;
        this.constraints = constraints;
    }

    PairRunner.Run shrink(PairRunner.Run found) {
        PairRunner.Run best = found;
        int loaded = 0;
        for (int size = best.candidate().rows().size(); size > 0; ) {
            PairRunner.Run before = best;
            for (int start = 0; start < best.candidate().rows().size() && loaded < MAX_ROWS_LOADED; ) {
                List<GeneratedRow> rows = new ArrayList<>(best.candidate().rows());
                rows.subList(start, Math.min(rows.size(), start + size)).clear();
                // The database would reject orphans too, but slowly.
                rows = constraints.withoutOrphans(rows, ForeignKey::validated);
                loaded += rows.size();
                PairRunner.Run run = runner.run(best.candidate().with(rows));
                if (run.is(ResultComparison.Outcome.DIFFERENT)) {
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
