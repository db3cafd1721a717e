package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.AtSigns;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import dev.sqlverdict.workload.parameter.SampleValueDrawer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Takes each statement's baseline, with drawn values if it has none. Skips statements that cannot be judged. */
public final class BaselineRunner {
    /** With a deadline, statements that get no baseline in this share of the time are skipped. */
    public static final double SHARE_OF_THE_TIME = 0.5;

    /** A drawn value that makes a statement slower than this is unlikely to be one that the application passes. */
    private static final Duration DRAWN_SAMPLE_LIMIT = Duration.ofSeconds(3);

    private BaselineRunner() {}

    /** Adds each statement that runs to the verifier, and returns the statements that were skipped. */
    public static List<Workload.Skipped> take(
            Workload workload, Sandbox sandbox, Verifier verifier, Deadline deadline, Progress progress) {
        List<Workload.Skipped> skipped = new ArrayList<>(workload.skipped());
        SampleValueDrawer samples = new SampleValueDrawer(sandbox.parameters(), sandbox.runner());
        AtSigns atSigns = new AtSigns(workload, sandbox.catalog());
        int done = 0;
        for (Statement written : workload.statements()) {
            progress.report("baseline", done++, workload.statements().size(), written.name());
            try {
                Statement statement = atSigns.resolve(written);
                if (done > 1 && deadline.passed(SHARE_OF_THE_TIME)) {
                    throw new Failure("the time ran out before its turn");
                }
                sandbox.obstacle(statement.sql()).ifPresent(obstacle -> {
                    throw new Failure(obstacle);
                });
                verifier.admit(
                        statement.unfilled().isEmpty()
                                ? statement
                                : withQuickSamples(samples.draw(statement), sandbox, verifier));
            } catch (Failure failure) {
                skipped.add(Workload.Skipped.of(written, failure.getMessage()));
            }
        }
        return skipped;
    }

    /** Keeps the drawn samples that finish quickly enough. If none does, keeps the one with the cheapest plan. */
    private static Statement withQuickSamples(Statement drawn, Sandbox sandbox, Verifier verifier) {
        List<Map<String, String>> quick = new ArrayList<>(drawn.samples());
        quick.removeIf(values -> verifier.measure(drawn.with(List.of(values)), Proposal.NONE, DRAWN_SAMPLE_LIMIT)
                .timedOut());
        Comparator<Map<String, String>> byCost = Comparator.comparing(values ->
                sandbox.runner().plan(drawn.call(values, Proposal.NONE)).cost());
        return drawn.with(quick.isEmpty() ? List.of(Collections.min(drawn.samples(), byCost)) : List.copyOf(quick));
    }
}
