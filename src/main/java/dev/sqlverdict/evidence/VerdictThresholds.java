package dev.sqlverdict.evidence;

/**
 * The numbers in the verdict rules.
 *
 * @param speedUp the least gain in time
 * @param readsKept the most that may be left of the reads, for a gain at no more time
 * @param slowDown the least loss that is a regression
 * @param millis the least saving or loss in one call that counts
 * @param weightedMillis the least saving over all of a statement's calls that makes a smaller saving count
 */
public record VerdictThresholds(
        double speedUp, double readsKept, double slowDown, double millis, double weightedMillis) {
    public static final VerdictThresholds FIXED = new VerdictThresholds(1.3, 0.5, 1.2, 0.2, 100);
}
