package dev.sqlverdict.propose.index;

import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.evidence.Access;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * The few candidates for one access that are worth building.
 *
 * @param effort of the access as it is
 * @param candidates those that would pay, the smallest first
 */
record Shortlist(double effort, List<Candidate> candidates) {
    /** A smaller table fits in a few pages. */
    static final double MIN_ROWS = 1000;

    /** By how much a candidate must beat the present plan, or a smaller candidate. */
    private static final double CLEAR_GAIN = 1.3;

    /** The share of the fastest candidate's saving that the lean one has to keep. */
    private static final double LEAN_SAVING = 0.7;

    private static final List<IndexRule> RULES = List.of(
            new CompositeIndex(),
            new OrderedIndex(),
            new PartialIndex(),
            new CoveringIndex(),
            new PrefixIndex(),
            new SearchIndex(),
            new BlockRangeIndex(),
            new IndexPerArm());

    static Shortlist of(Access access, IndexKinds kinds, Constants constants) {
        double effort = Effort.of(access);
        if (access.table().rows() < MIN_ROWS) {
            return new Shortlist(effort, List.of());
        }
        return new Shortlist(
                effort,
                Route.all(access, kinds, constants).stream()
                        .flatMap(route -> RULES.stream().flatMap(rule -> rule.candidates(route)))
                        .filter(candidate ->
                                !candidate.changes().isEmpty() && gains(effort, candidate.effort(), Effort.STATEMENT))
                        .sorted(Comparator.comparingDouble(Candidate::bytes).thenComparingDouble(Candidate::effort))
                        .toList());
    }

    double leastEffort() {
        return candidates.stream().mapToDouble(Candidate::effort).min().orElse(effort);
    }

    /**
     * From the smallest candidate that gets most of the saving to the fastest, each clearly faster than the one before.
     *
     * @param rest the effort of all else in the statement
     */
    List<Candidate> ladder(double rest) {
        List<Candidate> ladder = new ArrayList<>();
        for (Candidate candidate : candidates) {
            boolean next = ladder.isEmpty()
                    ? effort - candidate.effort() >= LEAN_SAVING * (effort - leastEffort())
                    : gains(ladder.get(ladder.size() - 1).effort(), candidate.effort(), rest);
            if (next) {
                ladder.add(candidate);
            }
        }
        return ladder;
    }

    /** The fastest that enters the table another way, since the planner may not share this model's view of a join. */
    Optional<Candidate> otherThan(List<Candidate> ladder) {
        return candidates.stream()
                .filter(candidate ->
                        ladder.stream().noneMatch(step -> step.leadingKeys().equals(candidate.leadingKeys())))
                .min(Comparator.comparingDouble(Candidate::effort));
    }

    private static boolean gains(double before, double after, double rest) {
        return before + rest >= CLEAR_GAIN * (after + rest);
    }
}
