package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Sets;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.workload.Statement;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class KnapsackSolverTest {
    private static final long MEGABYTE = 1 << 20;

    @Property(seed = "3", tries = 100)
    void noSetWithinTheBudgetIsWorthMore(@ForAll long seed) {
        Random random = new Random(seed);
        Map<Change.Ddl, Long> sizes = new LinkedHashMap<>();
        IntStream.range(0, 7)
                .forEach(
                        number -> sizes.put(new Change.AddExtension("e" + number), (1 + random.nextInt(8)) * MEGABYTE));
        List<Change.Ddl> changes = List.copyOf(sizes.keySet());
        List<Statement> statements = IntStream.range(0, 5)
                .mapToObj(number -> Statement.of("q" + number, "SELECT 1"))
                .toList();
        List<StatementOption> options = statements.stream()
                .flatMap(statement -> Stream.generate(() -> new StatementOption(
                                statement,
                                Proposal.NONE,
                                random.ints(2, 0, changes.size())
                                        .distinct()
                                        .mapToObj(changes::get)
                                        .toList(),
                                1 + random.nextInt(60)))
                        .limit(3))
                .toList();
        Objective objective = new Objective(statements, statement -> 100, table -> 0, sizes::get, true);
        long budget = random.nextInt(25) * MEGABYTE;

        List<StatementOption> chosen = KnapsackSolver.choose(options, objective, budget);

        Set<Change.Ddl> built =
                chosen.stream().flatMap(option -> option.ddl().stream()).collect(toImmutableSet());
        double best = Sets.powerSet(sizes.keySet()).stream()
                .filter(set -> objective.bytes(set) <= budget)
                .mapToDouble(set -> net(set, options, objective))
                .max()
                .orElseThrow();
        assertThat(chosen).extracting(StatementOption::statement).doesNotHaveDuplicates();
        assertThat(objective.bytes(built)).isLessThanOrEqualTo(budget);
        assertThat(net(built, chosen, objective)).isCloseTo(best, within(1e-4));
    }

    private static double net(Set<Change.Ddl> built, List<StatementOption> options, Objective objective) {
        Map<Statement, Double> gains = new HashMap<>();
        options.stream()
                .filter(option -> built.containsAll(option.ddl()))
                .forEach(option -> gains.merge(option.statement(), objective.of(option), Math::max));
        return gains.values().stream().mapToDouble(Double::doubleValue).sum()
                - built.stream().mapToDouble(objective::price).sum();
    }
}
