package dev.sqlverdict.tune;

import com.google.common.base.Stopwatch;
import java.time.Duration;

/** Tells a task to wind up. It is asked between steps, so a step that has begun is finished. */
@FunctionalInterface
public interface Deadline {
    Deadline NONE = share -> false;

    /** Whether this share of the allowed time, from 0 to 1, has gone. */
    boolean passed(double share);

    static Deadline after(Duration allowed) {
        Stopwatch stopwatch = Stopwatch.createStarted();
        return share -> stopwatch.elapsed().toMillis() > allowed.toMillis() * share;
    }
}
