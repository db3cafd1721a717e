package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import dev.sqlverdict.workload.parameter.Samples;
import java.util.ArrayList;
import java.util.List;

/** Gives each statement values where it has none, runs it, and sets aside those that cannot be judged. */
public final class Baseline {
    /** With a deadline, statements that get no baseline in this share of the time are skipped. */
    public static final double SHARE_OF_THE_TIME = 0.5;

    private Baseline() {}

    /** Returns the statements that are skipped; the verifier has the others. */
    public static List<Workload.Skipped> take(
            Workload workload, Copy copy, Verifier verifier, Deadline deadline, Progress progress) {
        List<Workload.Skipped> skipped = new ArrayList<>(workload.skipped());
        Samples samples = new Samples(copy.parameters(), copy.runner());
        int done = 0;
        for (Statement statement : workload.statements()) {
            progress.report("baseline", done++, workload.statements().size(), statement.name());
            try {
                if (done > 1 && deadline.passed(SHARE_OF_THE_TIME)) {
                    throw new Failure("the time ran out before its turn");
                }
                copy.obstacle(statement.sql()).ifPresent(obstacle -> {
                    throw new Failure(obstacle);
                });
                verifier.admit(samples.draw(statement));
            } catch (Failure failure) {
                skipped.add(Workload.Skipped.of(statement, failure.getMessage()));
            }
        }
        return skipped;
    }
}
