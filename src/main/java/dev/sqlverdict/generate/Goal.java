package dev.sqlverdict.generate;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A simple condition, with the truth values that it may take. */
public record Goal(Condition.Leaf leaf, Set<Truth> wanted) {
    private static final int MAX_PARTS = 100;
    private static final int MAX_ALTERNATIVES = 8;

    public static Goal of(Condition.Leaf leaf, boolean holds) {
        return new Goal(leaf, EnumSet.of(holds ? Truth.TRUE : Truth.FALSE));
    }

    /** Returns the goal of a CHECK constraint, which accepts TRUE and UNKNOWN. */
    static Goal notFalse(Condition.Leaf leaf) {
        return of(leaf, false).missed();
    }

    public Goal missed() {
        return new Goal(leaf, Sets.complementOf(wanted, Truth.class));
    }

    /** Returns goals that together make the condition true or false, choosing among alternatives at random. */
    public static List<Goal> towards(Condition condition, boolean holds, Random random) {
        if (condition instanceof Condition.Leaf leaf) {
            return List.of(of(leaf, holds));
        } else if (condition instanceof Condition.Not not) {
            return towards(not.part(), !holds, random);
        } else if (condition instanceof Condition.Either either) {
            return random.nextInt(5) == 0 ? List.of() : towards(either.part(), random.nextInt(3) > 0, random);
        }
        boolean conjunction = condition instanceof Condition.All;
        List<Condition> parts = conjunction ? ((Condition.All) condition).parts() : ((Condition.Any) condition).parts();
        List<Goal> goals = new ArrayList<>();
        if (conjunction == holds) {
            parts.stream().limit(MAX_PARTS).forEach(part -> goals.addAll(towards(part, holds, random)));
            return goals;
        }
        // One part decides. Its goals come first, since earlier goals win over those that contradict them.
        List<Condition> shuffled = new ArrayList<>(parts);
        shuffled.removeIf(part -> part.leaves().findAny().isEmpty());
        Collections.shuffle(shuffled, random);
        for (int index = 0; index < Math.min(MAX_ALTERNATIVES, shuffled.size()); index++) {
            if (index == 0 || random.nextInt(4) == 0) {
                goals.addAll(towards(shuffled.get(index), holds, random));
            } else if (conjunction || random.nextBoolean()) {
                goals.addAll(towards(shuffled.get(index), !holds, random));
            }
        }
        return goals;
    }
}
