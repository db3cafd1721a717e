package dev.sqlverdict.cli;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Sets;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.report.Rollout;
import java.util.Set;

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
        Set<Outcome> outcomes =
                switch (report.command()) {
                    case "verify" ->
                        report.parts().stream()
                                .map(part -> Outcome.of(part.verdict()))
                                .collect(toImmutableSet());
                    case "compare" ->
                        report.queries().stream().map(QueryReport::outcome).collect(toImmutableSet());
                    default -> Set.of();
                };
        Set<Outcome> bad = Sets.difference(outcomes, Set.of(Outcome.ACCEPTED, Outcome.SAME));
        if (Set.of(Outcome.INCONCLUSIVE, Outcome.SKIPPED).containsAll(bad)) {
            return bad.isEmpty() ? DONE : INCONCLUSIVE;
        }
        return REJECTED;
    }

    static int of(Rollout rollout) {
        if (rollout.has(Rollout.State.MISSING) || rollout.has(Rollout.State.INVALID)) {
            return REJECTED;
        }
        return rollout.has(Rollout.State.UNUSED) ? INCONCLUSIVE : DONE;
    }
}
