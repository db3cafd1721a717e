package dev.sqlverdict.tune;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import dev.sqlverdict.proposal.Change;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.ojalgo.optimisation.Expression;
import org.ojalgo.optimisation.ExpressionsBasedModel;
import org.ojalgo.optimisation.Optimisation;
import org.ojalgo.optimisation.Variable;
import org.ojalgo.optimisation.integer.IntegerStrategy;

/** Picks at most one option per statement, to maximize their worth minus their DDL's price within the budget. */
final class Knapsack {
    /** This is more than any sandbox holds, yet small enough for the solver's arithmetic. */
    private static final long NO_LIMIT = 1L << 44;

    private static final Duration TIME_LIMIT = Duration.ofSeconds(3);
    private static final double MEGABYTE = 1 << 20;

    static {
        // Otherwise the solver prints a notice to standard output.
        System.setProperty("shut.up.ojAlgo", "true");
    }

    private Knapsack() {}

    static List<Option> choose(Collection<Option> offered, Worth worth, long budgetBytes) {
        List<Option> options = Multimaps.index(offered, Option::statement).asMap().values().stream()
                .flatMap(rivals ->
                        rivals.stream().filter(option -> worth.of(option) > 0 && !isOutdone(option, rivals, worth)))
                .toList();
        if (options.isEmpty()) {
            return List.of();
        }
        ExpressionsBasedModel model = new ExpressionsBasedModel();
        model.options.time_abort = TIME_LIMIT.toMillis();
        model.options.time_suffice = TIME_LIMIT.toMillis();
        // The solver's cutting planes can cut off the best solution, so the threshold is set to disable them. A single
        // thread breaks ties the same way each time.
        model.options.integer(IntegerStrategy.DEFAULT
                .withParallelism(() -> 1)
                .withGMICutConfiguration(new IntegerStrategy.GMICutConfiguration().withFractionality(0.5)));
        List<Variable> taken = options.stream()
                .map(option -> model.addVariable().binary().weight(worth.of(option)))
                .toList();
        Expression size = model.addExpression().upper(Math.min(budgetBytes, NO_LIMIT) / MEGABYTE);
        Map<String, Expression> oneEach = new HashMap<>();
        Map<List<?>, Expression> needs = new HashMap<>();
        Map<Change.Ddl, Variable> built = new HashMap<>();
        for (int index = 0; index < options.size(); index++) {
            Option option = options.get(index);
            oneEach.computeIfAbsent(
                            option.statement().name(),
                            name -> model.addExpression().upper(1))
                    .set(taken.get(index), 1);
            for (Change.Ddl change : option.ddl()) {
                Variable exists = built.computeIfAbsent(
                        change, first -> model.addVariable().binary().weight(-worth.price(change)));
                size.set(exists, worth.bytes(List.of(change)) / MEGABYTE);
                // One constraint for all of a statement's options that use the change gives a much tighter bound.
                needs.computeIfAbsent(
                                List.of(option.statement().name(), change),
                                first -> model.addExpression().upper(0).set(exists, -1))
                        .set(taken.get(index), 1);
            }
        }
        Optimisation.Result result = model.maximise();
        List<Option> solved = IntStream.range(0, options.size())
                .filter(index -> result.getState().isFeasible() && result.doubleValue(index) > 0.5)
                .mapToObj(options::get)
                .toList();
        return result.getState().isOptimal() ? solved : completeGreedily(solved, options, worth, budgetBytes);
    }

    private static boolean isOutdone(Option option, Collection<Option> rivals, Worth worth) {
        return rivals.stream()
                .anyMatch(rival -> option.ddl().containsAll(rival.ddl()) && worth.of(rival) > worth.of(option));
    }

    /** Completes a solution that the time limit cut short. Greedily adds the options with most worth per byte. */
    private static List<Option> completeGreedily(
            List<Option> solved, List<Option> options, Worth worth, long budgetBytes) {
        Map<String, Option> chosen = new LinkedHashMap<>();
        Set<Change.Ddl> built = new HashSet<>();
        long left = budgetBytes;
        Comparator<Option> densest =
                Comparator.comparing(option -> -worth.of(option) / (MEGABYTE + worth.bytes(option.ddl())));
        for (Option option :
                Iterables.concat(solved, options.stream().sorted(densest).toList())) {
            List<Change.Ddl> added = option.ddl().stream()
                    .filter(change -> !built.contains(change))
                    .toList();
            long bytes = worth.bytes(added);
            if (bytes <= left
                    && worth.of(option) > worth.price(added)
                    && chosen.putIfAbsent(option.statement().name(), option) == null) {
                built.addAll(added);
                left -= bytes;
            }
        }
        return List.copyOf(chosen.values());
    }
}
