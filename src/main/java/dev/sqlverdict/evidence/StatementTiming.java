package dev.sqlverdict.evidence;

import java.util.List;
import java.util.Locale;

/** How a statement runs: one measurement for each of its samples. */
public record StatementTiming(List<Measurement> samples) {
    /** The mean over the samples; a lower bound if one timed out. */
    public double millis() {
        return samples.stream().mapToDouble(Measurement::millis).average().orElse(0);
    }

    /** The mean of {@link Measurement#cost}. */
    public double cost() {
        return samples.stream().mapToDouble(Measurement::cost).average().orElse(0);
    }

    public boolean timedOut() {
        return samples.stream().anyMatch(Measurement::timedOut);
    }

    /** Whether the engine counted the VM steps of every sample. */
    public boolean counted() {
        return samples.stream().allMatch(Measurement::counted);
    }

    /** Formats the time, and the VM steps if they were counted. */
    public String inFull() {
        return inWords()
                + (counted() ? String.format(Locale.ROOT, ", %,.0f steps", cost() * RunProfile.STEPS_PER_MILLI) : "");
    }

    public String inWords() {
        return (timedOut() ? "over " : "") + FigureFormat.millis(millis());
    }
}
