package dev.sqlverdict.propose.index;

import dev.sqlverdict.evidence.AccessCondition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Suggests one index for each arm of an OR. If any arm has none, the table is scanned anyway, so it suggests nothing.
 *
 * <pre>
 * WHERE phone = $1 OR email = $2    (phone) and (email)
 * </pre>
 */
final class IndexPerArm implements IndexRule {
    private static final List<IndexRule> FOR_ONE_ARM =
            List.of(new CompositeIndex(), new PrefixIndex(), new SearchIndex());

    @Override
    public Stream<IndexCandidate> candidates(AccessRoute route) {
        return route.conditions().stream()
                .filter(condition -> condition.is(AccessCondition.Kind.EITHER))
                .flatMap(either -> forAllArms(route, either).stream());
    }

    private static Optional<IndexCandidate> forAllArms(AccessRoute route, AccessCondition either) {
        List<IndexCandidate> chosen = new ArrayList<>();
        for (List<AccessCondition> arm : either.arms()) {
            Optional<IndexCandidate> best = FOR_ONE_ARM.stream()
                    .flatMap(rule -> rule.candidates(route.narrowedTo(arm)))
                    .min(Comparator.comparingDouble(IndexCandidate::effort));
            if (best.isEmpty()) {
                return Optional.empty();
            }
            chosen.add(best.get());
        }
        return Optional.of(new IndexCandidate(
                chosen.stream()
                        .flatMap(each -> each.changes().stream())
                        .distinct()
                        .toList(),
                chosen.stream().mapToDouble(IndexCandidate::effort).sum(),
                chosen.stream().mapToDouble(IndexCandidate::bytes).sum()));
    }
}
