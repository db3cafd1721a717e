package dev.sqlverdict.verify;

import com.google.common.collect.Comparators;
import dev.sqlverdict.evidence.Measurement;
import dev.sqlverdict.evidence.Trial;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;

/** Times one call without and with a proposal, in alternating runs, for no longer than the verdict needs. */
record PairedTimer(
        CallExecution before,
        CallExecution after,
        BiFunction<Measurement, Measurement, Trial> trial,
        Duration timeout) {
    private static final int ROUNDS = 5;
    private static final int MAX_ROUNDS = 15;
    private static final double EXTRA_ROUNDS_MILLIS = 1_500;
    private static final double LOST_AFTER_MILLIS = 300;

    /** Noise evens out over long runs, so a clear gain needs fewer of them. */
    private static final double WON_AFTER_MILLIS = 2_000;

    private static final double CLEAR_GAIN = 1.7;

    /** A query this slow that gains this much is not run five times over: no noise is that large. */
    private static final double SLOW_MILLIS = 50;

    private static final double LARGE_GAIN = 3;

    /** The search may accept a gain on fewer runs, since the confirmation measures it again. */
    private static final double LARGE_GAIN_IN_THE_SEARCH = 2;

    /** This gain is so far beyond any drift of the machine that timing the baseline again could not undo it. */
    private static final double OVERWHELMING_GAIN = 10;

    private static final double LARGE_GAIN_BUDGET_MILLIS = 300;
    private static final double TOO_SLOW_TO_REPEAT_MILLIS = 2_000;

    private static final Duration LIMIT_AFTER_A_TIME_OUT = Duration.ofMillis(500);

    /** Takes the profiles and times that are needed to prove a gain. */
    Trial forGain(TrialRunner.Care care) {
        double large = care == TrialRunner.Care.SEARCH ? LARGE_GAIN_IN_THE_SEARCH : LARGE_GAIN;
        before.profile(timeout);
        Measurement known = before.measured(timeout);
        Duration limit = limit(known);
        if (!after.profile(limit)) {
            return trial.apply(known, after.measurement(List.of()));
        }
        Measurement first = after.measured(limit);
        if (first.counted()) {
            return againstLoss();
        }
        if (care == TrialRunner.Care.CONFIRMATION
                && gains(known, first, large)
                && !gains(known, first, OVERWHELMING_GAIN)
                && known.millis() < TOO_SLOW_TO_REPEAT_MILLIS) {
            before.time(limit);
        }
        if (!gains(before.measured(timeout), first, large)) {
            return timeAlternately(limit);
        }
        List<Double> runs = new ArrayList<>();
        for (int round = 0; round < ROUNDS && sum(runs) < LARGE_GAIN_BUDGET_MILLIS; round++) {
            after.time(limit).ifPresent(runs::add);
        }
        return trial.apply(before.measured(timeout), after.measurement(runs));
    }

    /** Measures only enough to rule out a regression. One run that is no slower does that. */
    Trial againstLoss() {
        Measurement known = before.measured(timeout);
        // A call that times out as it is cannot be shown to lose, so it gets just long enough to show a large gain.
        Duration limit = known.timedOut() ? Comparators.min(timeout, LIMIT_AFTER_A_TIME_OUT) : limit(known);
        Trial first = trial.apply(known, after.measured(limit));
        return first.speedUpByTheClock() > 0.9
                        || known.timedOut()
                        || first.after().timedOut()
                ? first
                : timeAlternately(limit);
    }

    /** Works as {@link #againstLoss} does, but stops the baseline once it has run longer than the changed call. */
    Trial againstLossWithin(Duration patience) {
        Measurement first = after.measured(patience);
        Measurement known = before.measured(Duration.ofMillis((long) first.cost() + 5));
        return known.timedOut() ? trial.apply(known, first) : againstLoss();
    }

    /** Whether the call was slow, and gains at least this factor. */
    private static boolean gains(Measurement before, Measurement after, double factor) {
        return before.timedOut() || (before.millis() >= SLOW_MILLIS && after.millis() * factor <= before.millis());
    }

    private Trial timeAlternately(Duration limit) {
        if (before.plan().shape().equals(after.plan().shape())) {
            // Only the blocks can then tell a real change from noise.
            before.profile(limit);
            after.profile(limit);
        }
        List<Double> beforeRuns = new ArrayList<>();
        List<Double> afterRuns = new ArrayList<>();
        for (int round = 1; ; round++) {
            before.time(limit).ifPresent(beforeRuns::add);
            after.time(limit).ifPresent(afterRuns::add);
            Trial soFar = trial.apply(before.measurement(beforeRuns), after.measurement(afterRuns));
            if (soFar.after().timedOut() || isSettled(soFar, round, sum(beforeRuns) + sum(afterRuns))) {
                return soFar;
            }
        }
    }

    private static boolean isSettled(Trial soFar, int round, double spentMillis) {
        double speedUp = soFar.speedUpByTheClock();
        boolean close = (speedUp > 1.15 && speedUp < 1.5) || (speedUp > 0.65 && speedUp < 0.9);
        if (round < ROUNDS) {
            boolean lost = !close && speedUp < 1.5 && !VerdictRules.gains(soFar) && spentMillis >= LOST_AFTER_MILLIS;
            boolean won = speedUp >= CLEAR_GAIN && VerdictRules.gains(soFar) && spentMillis >= WON_AFTER_MILLIS;
            return round >= 2 && (lost || won);
        }
        return !close || round >= MAX_ROUNDS || spentMillis >= EXTRA_ROUNDS_MILLIS;
    }

    /** Returns the time after which the changed call has lost. It must beat a timed-out baseline by far. */
    private Duration limit(Measurement known) {
        return known.timedOut() ? timeout.dividedBy(2) : Duration.ofMillis((long) (known.cost() * 3) + 500);
    }

    private static double sum(List<Double> runs) {
        return runs.stream().mapToDouble(Double::doubleValue).sum();
    }
}
