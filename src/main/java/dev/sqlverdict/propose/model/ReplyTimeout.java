package dev.sqlverdict.propose.model;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlverdict.evidence.FigureFormat;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Limits the wait for one reply. Any wait also ends once {@code timeIsUp} says that the task is out of time. */
public record ReplyTimeout(Duration limit, BooleanSupplier timeIsUp) {
    private static final Duration TICK = Duration.ofMillis(50);

    /** Waits for the result, and throws {@link NoReply} on a timeout. The caller must then cancel the work. */
    public <T> T await(Future<T> result, Runnable eachTick) throws ExecutionException {
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(limit) < 0) {
            try {
                return requireNonNull(Uninterruptibles.getUninterruptibly(result, TICK));
            } catch (TimeoutException notYet) {
                requireTime();
                eachTick.run();
            }
        }
        throw new NoReply(
                NoReply.Reach.TRANSIENT, "no answer came within " + FigureFormat.millis((double) limit.toMillis()));
    }

    void pause(Duration length) {
        Stopwatch waited = Stopwatch.createStarted();
        while (waited.elapsed().compareTo(length) < 0) {
            requireTime();
            Uninterruptibles.sleepUninterruptibly(TICK);
        }
    }

    private void requireTime() {
        if (timeIsUp.getAsBoolean()) {
            throw new NoReply(NoReply.Reach.PERMANENT, "the task's time ran out before an answer came");
        }
    }
}
