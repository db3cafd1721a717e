package dev.sqlverdict.generate;

import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A simple condition, with the truth values that it may take. */
public record ConditionGoal(RowCondition.Leaf leaf, Set<TruthValue> wanted) {
    private static final int MAX_PARTS = 100;
    private static final int MAX_ALTERNATIVES = 8;

    public static ConditionGoal of(RowCondition.Leaf leaf, boolean holds) {
        return new ConditionGoal(leaf, EnumSet.of(holds ? TruthValue.TRUE : TruthValue.FALSE));
    }

    /** Returns the goal of a CHECK constraint, which accepts TRUE and UNKNOWN. */
    static ConditionGoal notFalse(RowCondition.Leaf leaf) {
        return of(leaf, false).missed();
    }

    public ConditionGoal missed() {
        return new ConditionGoal(leaf, Sets.complementOf(wanted, TruthValue.class));
    }

    /** Returns goals that together make the condition true or false, choosing among alternatives at random. */
    public static List<ConditionGoal> towards(RowCondition condition, boolean holds, Random random) {
        if (condition instanceof RowCondition.Leaf leaf) {
            return List.of(of(leaf, holds));
        } else if (condition instanceof RowCondition.Not not) {
            return towards(not.part(), !holds, random);
        } else if (condition instanceof RowCondition.Either either) {
            return random.nextInt(5) == 0 ? List.of() : towards(either.part(), random.nextInt(3) > 0, random);
        }
        boolean conjunction = condition instanceof RowCondition.All;
        List<RowCondition> parts =
                conjunction ? ((RowCondition.All) condition).parts() : ((RowCondition.Any) condition).parts();
        List<ConditionGoal> goals = new ArrayList<>();
        if (conjunction == holds) {
            parts.stream().limit(MAX_PARTS).forEach(part -> goals.addAll(towards(part, holds, random)));
            return goals;
        }
        // One part decides. Its goals come first, since earlier goals win over those that contradict them.
        List<RowCondition> shuffled = new ArrayList<>(parts);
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
