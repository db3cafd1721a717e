package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Runs each statement as it is, and sets aside those that cannot be judged. */
public final class Baseline {
    /** With a deadline, statements that get no baseline in this share of the time are skipped. */
    public static final double SHARE_OF_THE_TIME = 0.5;

    private Baseline() {}

    /** Returns the statements that are skipped; the verifier has the others. */
    public static List<Workload.Skipped> take(
            Workload workload, Copy copy, Verifier verifier, Deadline deadline, Progress progress) {
        List<Workload.Skipped> skipped = new ArrayList<>(workload.skipped());
        int done = 0;
        for (Statement statement : workload.statements()) {
            progress.report("baseline", done++, workload.statements().size(), statement.name());
            boolean late = done > 1 && deadline.passed(SHARE_OF_THE_TIME);
            try {
                obstacle(statement, copy)
                        .or(() -> late ? Optional.of("the time ran out before its turn") : Optional.empty())
                        .ifPresentOrElse(
                                cause -> skipped.add(Workload.Skipped.of(statement, cause)),
                                () -> verifier.admit(statement));
            } catch (StatementFailure failure) {
                skipped.add(Workload.Skipped.of(statement, failure.getMessage()));
            }
        }
        return skipped;
    }

    private static Optional<String> obstacle(Statement statement, Copy copy) {
        List<String> unfilled = statement.unfilled();
        return copy.obstacle(statement.sql())
                .or(() -> unfilled.isEmpty()
                        ? Optional.empty()
                        : Optional.of("there is no value for " + String.join(", ", unfilled)
                                + "; add a line such as -- params: 42, 'text'"));
    }
}
