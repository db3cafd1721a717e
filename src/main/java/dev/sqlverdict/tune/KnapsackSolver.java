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
final class KnapsackSolver {
    /** This is more than any sandbox holds, yet small enough for the solver's arithmetic. */
    private static final long NO_LIMIT = 1L << 44;

    private static final Duration TIME_LIMIT = Duration.ofSeconds(3);
    private static final double MEGABYTE = 1 << 20;

    static {
        // Otherwise the solver prints a notice to standard output.
        System.setProperty("shut.up.ojAlgo", "true");
    }

    private KnapsackSolver() {}

    static List<StatementOption> choose(Collection<StatementOption> offered, Objective objective, long budgetBytes) {
        List<StatementOption> options = Multimaps.index(offered, StatementOption::statement).asMap().values().stream()
                .flatMap(rivals -> rivals.stream()
                        .filter(option -> objective.of(option) > 0 && !isOutdone(option, rivals, objective)))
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
                .map(option -> model.addVariable().binary().weight(objective.of(option)))
                .toList();
        Expression size = model.addExpression().upper(Math.min(budgetBytes, NO_LIMIT) / MEGABYTE);
        Map<String, Expression> oneEach = new HashMap<>();
        Map<List<?>, Expression> needs = new HashMap<>();
        Map<Change.Ddl, Variable> built = new HashMap<>();
        for (int index = 0; index < options.size(); index++) {
            StatementOption option = options.get(index);
            oneEach.computeIfAbsent(
                            option.statement().name(),
                            name -> model.addExpression().upper(1))
                    .set(taken.get(index), 1);
            for (Change.Ddl change : option.ddl()) {
                Variable exists = built.computeIfAbsent(
                        change, first -> model.addVariable().binary().weight(-objective.price(change)));
                size.set(exists, objective.bytes(List.of(change)) / MEGABYTE);
                // One constraint for all of a statement's options that use the change gives a much tighter bound.
                needs.computeIfAbsent(
                                List.of(option.statement().name(), change),
                                first -> model.addExpression().upper(0).set(exists, -1))
                        .set(taken.get(index), 1);
            }
        }
        Optimisation.Result result = model.maximise();
        List<StatementOption> solved = IntStream.range(0, options.size())
                .filter(index -> result.getState().isFeasible() && result.doubleValue(index) > 0.5)
                .mapToObj(options::get)
                .toList();
        return result.getState().isOptimal() ? solved : completeGreedily(solved, options, objective, budgetBytes);
    }

    private static boolean isOutdone(StatementOption option, Collection<StatementOption> rivals, Objective objective) {
        return rivals.stream()
                .anyMatch(rival -> option.ddl().containsAll(rival.ddl()) && objective.of(rival) > objective.of(option));
    }

    /** Completes a solution that the time limit cut short. Greedily adds the options with most worth per byte. */
    private static List<StatementOption> completeGreedily(
            List<StatementOption> solved, List<StatementOption> options, Objective objective, long budgetBytes) {
        Map<String, StatementOption> chosen = new LinkedHashMap<>();
        Set<Change.Ddl> built = new HashSet<>();
        long left = budgetBytes;
        Comparator<StatementOption> densest =
                Comparator.comparing(option -> -objective.of(option) / (MEGABYTE + objective.bytes(option.ddl())));
        for (StatementOption option :
                Iterables.concat(solved, options.stream().sorted(densest).toList())) {
            List<Change.Ddl> added = option.ddl().stream()
                    .filter(change -> !built.contains(change))
                    .toList();
            long bytes = objective.bytes(added);
            if (bytes <= left
                    && objective.of(option) > objective.price(added)
                    && chosen.putIfAbsent(option.statement().name(), option) == null) {
                built.addAll(added);
                left -= bytes;
            }
        }
        return List.copyOf(chosen.values());
    }
}
