package dev.sqlverdict.app.bench;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.sqlverdict.app.OpenTask;
import dev.sqlverdict.app.Proposers;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.propose.model.Consultant;
import dev.sqlverdict.propose.model.ModelProposer;
import dev.sqlverdict.propose.model.ModelProposer.Stance;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.Report;
import dev.sqlverdict.tune.Goal;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the same search with each proposer alone. They share all measurements, so equal proposals score equally. */
public final class Bench {
    private record Contender(
            String name, Series.Way way, @Nullable Consultant consultant) {}

    private final OpenTask task;
    private final @Nullable Reference reference;
    private final Progress progress;

    public Bench(OpenTask task, @Nullable Reference reference, Progress progress) {
        this.task = task;
        this.reference = reference;
        this.progress = progress;
    }

    /** Runs all proposers in turn within each repeat, so that a drift in the machine's speed affects them equally. */
    public Results run(List<Consultant> consultants, int repeats) {
        List<String> cases =
                task.verifier().statements().stream().map(Statement::name).toList();
        List<String> skipped = task.skipped().stream()
                .map(each -> each.name() + " is left out: " + each.reason())
                .toList();
        if (cases.isEmpty()) {
            throw new Failure("no query of the workload can be measured. " + Iterables.getFirst(skipped, ""));
        }
        List<Contender> contenders = new ArrayList<>(List.of(new Contender("rules", Series.Way.RULES, null)));
        for (Consultant consultant : consultants) {
            contenders.add(new Contender(consultant.name(), Series.Way.ONE_SHOT, consultant.oneShot()));
            contenders.add(new Contender(consultant.name(), Series.Way.LOOP, consultant));
        }
        ListMultimap<Contender, Series.Run> runs =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (int repeat = 0; repeat < repeats; repeat++) {
            progress.report("repeat " + (repeat + 1) + " of " + repeats, 0, 1, "");
            contenders.forEach(contender -> runs.put(contender, search(contender.consultant())));
        }
        Report untouched = task.tune(Goal.DEFAULT, List.of());
        return new Results(
                untouched.source(),
                cases,
                reference != null,
                untouched.course().start(),
                contenders.stream()
                        .map(each -> new Series(each.name(), each.way(), runs.get(each)))
                        .toList(),
                ImmutableList.copyOf(Iterables.concat(task.copy().mismatches(), skipped)));
    }

    private Series.Run search(@Nullable Consultant consultant) {
        ModelProposer asked = consultant == null ? null : Proposers.asking(consultant, task, progress);
        Report report = task.tune(Goal.DEFAULT, asked == null ? task.rules() : List.of(asked));
        List<String> passed = report.queries().stream()
                .filter(query -> query.outcome() != Outcome.SKIPPED)
                .filter(query -> passes(query, asked == null ? Stance.UNASKED : asked.stance(query.name())))
                .map(QueryReport::name)
                .toList();
        return new Series.Run(
                passed,
                asked != null && asked.wasCutShort(),
                report.course().end(),
                report.course().proposers().get(0));
    }

    /** A case passes by an accepted proposal, or by a correct "no change". Not asking a model counts as "no change". */
    private boolean passes(QueryReport query, Stance stance) {
        return query.attempts().stream().anyMatch(attempt -> attempt.verdict().accepted())
                || (reference != null
                        && !reference.fixable().contains(query.name())
                        && (stance == Stance.NO_CHANGE || stance == Stance.UNASKED));
    }
}
