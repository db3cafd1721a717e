package dev.sqlverdict.tune;

import com.google.common.base.Stopwatch;
import java.time.Duration;

/** Tells a task when to finish. It is checked between pieces of work, so none is interrupted. */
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
