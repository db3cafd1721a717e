package dev.sqlverdict.verify;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Measurement;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.verify.result.Result;
import dev.sqlverdict.verify.result.ResultComparer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call under one plan, with what has been measured of it so far. Each method first puts its changes in force. */
final class Execution {
    /** Up to this size, keeping a result adds nothing to the time of fetching it. */
    private static final int ROWS_KEPT_FOR_FREE = 1_000;

    private static final int SETTLING_RUNS = 3;
    private static final double QUICK_MILLIS = 30;

    private final Copy copy;
    private final Call call;
    private final Set<Change.Ddl> changes;
    private final Plan plan;
    private final List<Double> runs = new ArrayList<>();
    private @Nullable Profile profile;
    private @Nullable Set<Change.AddIndex> scanned;
    private Duration exceeded = Duration.ZERO;

    Execution(Copy copy, Call call, Set<Change.Ddl> changes, Plan plan) {
        this.copy = copy;
        this.call = call;
        this.changes = changes;
        this.plan = plan;
    }

    Call call() {
        return call;
    }

    Plan plan() {
        return plan;
    }

    Runner runner() {
        copy.stage().show(changes);
        return copy.runner();
    }

    /** Takes the reads and spills, once. That also warms the cache. Returns whether it ended within the limit. */
    boolean profile(Duration limit) {
        if (profile == null) {
            profile = within(limit, () -> runner().profile(call, limit)).orElse(null);
        }
        return profile != null;
    }

    /** For a call that has timed out, the plan with its estimates alone. */
    Profile knownProfile(Duration limit) {
        if (exceeded.isZero() || !runs.isEmpty()) {
            profile(limit);
        }
        return profile == null ? new Profile(plan, 0, 0, 0, 0) : profile;
    }

    /** One more timed run; empty if it did not end within the limit. */
    Optional<Double> time(Duration limit) {
        Optional<Double> millis = within(limit, () -> runner().time(call, limit));
        millis.ifPresent(runs::add);
        return millis;
    }

    /** The built indexes that it scans, also where its plan does not show it. */
    Set<Change.AddIndex> scanned(Duration limit) {
        if (scanned == null) {
            copy.stage().show(changes);
            scanned = copy.stage()
                    .scannedBy(() -> within(limit, () -> copy.runner().time(call, limit)));
        }
        return scanned;
    }

    Optional<Result> capture(ResultComparer comparer, Duration limit) {
        return within(limit, () -> {
            Runner runner = runner();
            long start = System.nanoTime();
            Result result = comparer.capture(runner, call, limit);
            if (result.size() <= ROWS_KEPT_FOR_FREE) {
                runs.add((System.nanoTime() - start) / 1e6);
            }
            return result;
        });
    }

    /** All runs so far, after making one if there is none; a few for a quick call, whose first run says more about cold caches. */
    Measurement measured(Duration limit) {
        boolean ended = true;
        while (ended && (runs.isEmpty() || (runs.size() < SETTLING_RUNS && Collections.min(runs) < QUICK_MILLIS))) {
            ended = time(limit).isPresent();
        }
        return measurement(runs);
    }

    /** With the given runs alone; with none, as a time-out. */
    Measurement measurement(List<Double> taken) {
        Plan shown = profile == null ? plan : profile.plan();
        return taken.isEmpty()
                ? new Measurement(shown, null, List.of((double) exceeded.toMillis()), true)
                : new Measurement(shown, profile, List.copyOf(taken), false);
    }

    private <T> Optional<T> within(Duration limit, Supplier<T> work) {
        if (runs.isEmpty() && limit.compareTo(exceeded) <= 0) {
            return Optional.empty();
        }
        try {
            return Optional.of(work.get());
        } catch (StatementFailure failure) {
            if (!failure.timedOut()) {
                throw failure;
            }
            exceeded = limit;
            return Optional.empty();
        }
    }
}
