package dev.sqlverdict.tune;

import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.index.IndexCoverage;
import dev.sqlverdict.verify.Verifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.ListIterator;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Tries one wider index in the place of several with the same keys, which can save most of their bytes. */
record IndexMerger(Verifier verifier, Objective objective) {
    /** Below this size, an index costs too little to be worth another build. */
    private static final long MIN_BYTES = 2L << 20;

    /** Builds the merged indexes, and measures a variant of each option that uses one in place of its own. */
    List<StatementOption> variants(List<StatementOption> options, BooleanSupplier stop) {
        List<Change.AddIndex> left = options.stream()
                .flatMap(option -> option.changes().all(Change.AddIndex.class).stream())
                .distinct()
                .filter(index -> objective.bytes(List.of(index)) >= MIN_BYTES)
                .sorted(Comparator.comparing(index -> -objective.bytes(List.of(index))))
                .collect(Collectors.toCollection(ArrayList::new));
        List<StatementOption> current = new ArrayList<>(options);
        List<StatementOption> variants = new ArrayList<>();
        while (!left.isEmpty() && !stop.getAsBoolean()) {
            List<Change.AddIndex> members = new ArrayList<>(List.of(left.remove(0)));
            IndexDefinition merged = members.get(0).definition();
            Optional<IndexCoverage> coverage = verifier.catalog()
                    .table(merged.table())
                    .map(table -> new IndexCoverage(table, verifier.catalog().dialect()));
            for (Change.AddIndex other : left) {
                IndexDefinition soFar = merged;
                Optional<IndexDefinition> wider = coverage.flatMap(each -> each.merged(soFar, other.definition()));
                if (wider.isPresent()) {
                    merged = wider.get();
                    members.add(other);
                }
            }
            left.removeAll(members);
            Change.AddIndex replacement = Change.AddIndex.of(merged);
            if (members.size() > 1 && buildsSafely(replacement)) {
                for (ListIterator<StatementOption> each = current.listIterator(); each.hasNext(); ) {
                    variant(each.next(), members, replacement).ifPresent(variant -> {
                        variants.add(variant);
                        each.set(variant);
                    });
                }
            }
        }
        return variants;
    }

    private boolean buildsSafely(Change.AddIndex index) {
        try {
            verifier.build(Proposal.of(index));
            return verifier.hazards(Proposal.of(index)).isEmpty();
        } catch (Refusal | StatementFailure tooWide) {
            return false;
        }
    }

    private Optional<StatementOption> variant(
            StatementOption option, List<Change.AddIndex> members, Change.AddIndex replacement) {
        if (Collections.disjoint(option.ddl(), members)) {
            return Optional.empty();
        }
        Proposal changes = option.changes().without(members).with(List.of(replacement));
        StatementTiming timing =
                verifier.measure(option.statement(), changes, Duration.ofMillis((long) (option.millis() * 3) + 20));
        return timing.timedOut()
                ? Optional.empty()
                : Optional.of(StatementOption.of(option.statement(), changes, timing, verifier));
    }
}
