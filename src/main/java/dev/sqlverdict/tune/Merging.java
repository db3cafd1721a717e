package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.Timing;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.index.IndexCoverage;
import dev.sqlverdict.verify.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Tries one wider index in the place of two that the best options use, which can halve their bytes. */
final class Merging {
    /** Below this size, two indexes cost too little to be worth another build. */
    private static final long MIN_BYTES = 2L << 20;

    private final Verifier verifier;
    private final Worth worth;
    private final Set<Change.AddIndex> tried = new HashSet<>();

    Merging(Verifier verifier, Worth worth) {
        this.verifier = verifier;
        this.worth = worth;
    }

    /** Each option again, with a merged index for its own. An index takes part in one merger a call. */
    List<Option> variants(List<Option> options) {
        List<Change.AddIndex> indexes = options.stream()
                .flatMap(option -> option.changes().all(Change.AddIndex.class).stream())
                .distinct()
                .filter(index -> worth.bytes(List.of(index)) >= MIN_BYTES)
                .toList();
        List<Option> variants = new ArrayList<>();
        Set<Change.AddIndex> taken = new HashSet<>();
        for (Change.AddIndex first : indexes) {
            for (Change.AddIndex second : indexes.subList(indexes.indexOf(first) + 1, indexes.size())) {
                List<Change.AddIndex> pair = List.of(first, second);
                Optional<Change.AddIndex> merged = IndexCoverage.merged(first.definition(), second.definition())
                        .map(Change.AddIndex::of);
                if (merged.isPresent() && Collections.disjoint(taken, pair) && tried.add(merged.get())) {
                    taken.addAll(pair);
                    variants.addAll(variants(options, pair, merged.get()));
                }
            }
        }
        return variants;
    }

    private List<Option> variants(List<Option> options, List<Change.AddIndex> pair, Change.AddIndex merged) {
        try {
            verifier.build(Proposal.of(merged));
        } catch (Refusal | StatementFailure tooWide) {
            return List.of();
        }
        List<Option> variants = new ArrayList<>();
        for (Option option : options) {
            if (!Collections.disjoint(option.ddl(), pair)) {
                Proposal changes = option.changes().without(pair).with(List.of(merged));
                Timing timing = verifier.measure(
                        option.statement(), changes, Duration.ofMillis((long) (option.millis() * 3) + 20));
                if (!timing.timedOut()) {
                    variants.add(Option.of(option.statement(), changes, timing, verifier));
                }
            }
        }
        return variants;
    }
}
