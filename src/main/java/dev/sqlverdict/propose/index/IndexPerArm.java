package dev.sqlverdict.propose.index;

import dev.sqlverdict.evidence.Condition;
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
    public Stream<Candidate> candidates(Route route) {
        return route.conditions().stream()
                .filter(condition -> condition.is(Condition.Kind.EITHER))
                .flatMap(either -> forAllArms(route, either).stream());
    }

    private static Optional<Candidate> forAllArms(Route route, Condition either) {
        List<Candidate> chosen = new ArrayList<>();
        for (List<Condition> arm : either.arms()) {
            Optional<Candidate> best = FOR_ONE_ARM.stream()
                    .flatMap(rule -> rule.candidates(route.narrowedTo(arm)))
                    .min(Comparator.comparingDouble(Candidate::effort));
            if (best.isEmpty()) {
                return Optional.empty();
            }
            chosen.add(best.get());
        }
        return Optional.of(new Candidate(
                chosen.stream()
                        .flatMap(each -> each.changes().stream())
                        .distinct()
                        .toList(),
                chosen.stream().mapToDouble(Candidate::effort).sum(),
                chosen.stream().mapToDouble(Candidate::bytes).sum()));
    }
}
