package dev.sqlverdict.cli;

import dev.sqlverdict.report.Check;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.report.Rollout;

/** What the process exits with. */
final class ExitStatus {
    static final int DONE = 0;
    static final int REJECTED = 1;
    static final int FAILED = 2;
    static final int INCONCLUSIVE = 3;

    private ExitStatus() {}

    /** One skipped statement never fails a workload, but with none left there was no work to do. */
    static int of(Report report) {
        if (report.queries().stream().allMatch(query -> query.outcome() == Outcome.SKIPPED)) {
            return FAILED;
        }
        return switch (Check.worst(report)) {
            case PASSED -> DONE;
            case UNDECIDED -> INCONCLUSIVE;
            case FAILED -> REJECTED;
        };
    }

    static int of(Rollout rollout) {
        if (rollout.has(Rollout.State.MISSING)
                || rollout.has(Rollout.State.INVALID)
                || rollout.has(Rollout.State.DIFFERENT)) {
            return REJECTED;
        }
        return rollout.has(Rollout.State.UNUSED) ? INCONCLUSIVE : DONE;
    }
}
