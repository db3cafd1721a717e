package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.Twin;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Uses what-if plans to avoid building useless indexes. It only skips candidates, and gives no verdict. */
final class Screen {
    private final Copy copy;
    private final Verifier verifier;
    private final Worth worth;
    private final Set<Change.AddIndex> built = new HashSet<>();

    Screen(Copy copy, Verifier verifier, Worth worth) {
        this.copy = copy;
        this.verifier = verifier;
        this.worth = worth;
    }

    /**
     * Removes the indexes that no what-if plan of the statement reads. Returns an empty proposal if a rival has plans
     * as cheap and is no larger. The indexes that remain are assumed to be built next.
     */
    Proposal sift(Statement statement, Proposal base, Proposal proposal, List<Option> rivals) {
        Proposal kept = sifted(statement, base, proposal, rivals);
        built.addAll(kept.all(Change.AddIndex.class));
        return kept;
    }

    private Proposal sifted(Statement statement, Proposal base, Proposal proposal, List<Option> rivals) {
        Proposal whole = base.with(proposal.changes());
        List<Change.AddIndex> unbuilt = proposal.without(built).all(Change.AddIndex.class);
        List<Twin.Forecast> forecasts = forecasts(statement, whole.without(unbuilt), unbuilt);
        if (forecasts.size() < statement.samples().size()) {
            return proposal;
        }
        List<Change.AddIndex> unused = new ArrayList<>(unbuilt);
        forecasts.forEach(forecast -> unused.retainAll(forecast.unused()));
        double cost = forecasts.stream()
                .mapToDouble(forecast -> forecast.plan().cost())
                .sum();
        long bytes = worth.bytes(whole.without(unbuilt).ddl())
                + unbuilt.stream()
                        .filter(index -> !unused.contains(index))
                        .mapToLong(index -> copy.fullSize()
                                .bytes(
                                        index.definition().table(),
                                        forecasts.get(0).bytes().getOrDefault(index, 0L)))
                        .sum();
        boolean outdone = rivals.stream()
                .anyMatch(rival -> rival.local().changes().equals(whole.local(statement.name()))
                        && worth.bytes(rival.ddl()) <= bytes
                        && cost(rival) <= cost);
        return outdone ? Proposal.NONE : proposal.without(unused).withoutIdleExtensions();
    }

    private List<Twin.Forecast> forecasts(Statement statement, Proposal rest, List<Change.AddIndex> unbuilt) {
        if (unbuilt.isEmpty()) {
            return List.of();
        }
        try {
            unbuilt.forEach(copy.guard()::check);
            verifier.build(rest);
            return statement.calls(rest).stream()
                    .flatMap(call -> copy.twin().forecast(call, rest.ddl(), unbuilt).stream())
                    .toList();
        } catch (Refusal | StatementFailure faulty) {
            // The proposal goes on to be judged, which records the error.
            return List.of();
        }
    }

    private double cost(Option option) {
        return verifier.measure(option.statement(), option.changes()).samples().stream()
                .mapToDouble(sample -> sample.plan().cost())
                .sum();
    }
}
