package dev.sqlverdict.evidence;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one call ran under one set of changes.
 *
 * @param profile absent if the call timed out, or was only checked for a regression
 * @param runs the milliseconds of each run; if it timed out, only the limit, which is then a lower bound
 */
public record Measurement(Plan plan, @Nullable RunProfile profile, List<Double> runs, boolean timedOut) {
    /** The fastest run. */
    public double millis() {
        return Collections.min(runs);
    }

    /** Whether the engine counted its VM steps. */
    public boolean counted() {
        return profile != null && profile.vmSteps() > 0;
    }

    /** Returns the milliseconds on which decisions rest: any VM steps at a fixed rate, or else the fastest run. */
    public double cost() {
        return profile != null && counted() ? (double) profile.vmSteps() / RunProfile.STEPS_PER_MILLI : millis();
    }

    public String inWords() {
        return (timedOut ? "over " : "") + FigureFormat.millis(millis());
    }

    public double medianMillis() {
        return Quantiles.median().compute(runs);
    }
}
