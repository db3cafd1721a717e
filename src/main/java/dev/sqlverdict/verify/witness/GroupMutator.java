package dev.sqlverdict.verify.witness;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.generate.NumberValues;
import dev.sqlverdict.generate.RowCondition;
import dev.sqlverdict.generate.RowGenerator;
import dev.sqlverdict.generate.SlotColumn;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates databases that test conditions on groups: sums just at a bound, and groups of duplicates. */
final class GroupMutator {
    private static final List<Integer> ROW_COUNTS = List.of(2, 3, 4, 5, 10, 20, 50, 100, 300);

    /** A numeric column that is summed, and a comparison that it takes part in. */
    private record Bound(SlotColumn summed, RowCondition.Predicate comparison) {}

    private final SearchTarget target;
    private final DatabaseGenerator databases;
    private final Random random;

    GroupMutator(SearchTarget target, DatabaseGenerator databases, Random random) {
        this.target = target;
        this.databases = databases;
        this.random = random;
    }

    /** Returns databases in which one row is split into several that add up to a bound, or miss it by a step. */
    Stream<CandidateDatabase> sums(int attempts) {
        Set<String> summed = target.code().summedNames();
        List<Bound> bounds = target.predicates()
                .filter(predicate ->
                        UsedTerms.in(predicate.tree()).hasAny("=", "<>", "<", "<=", ">", ">=", "between", "in"))
                .flatMap(predicate -> predicate.cells().stream()
                        .filter(cell -> summed.contains(cell.column()) && isNumber(cell))
                        .map(cell -> new Bound(cell, predicate)))
                .toList();
        return IntStream.range(0, bounds.isEmpty() ? 0 : attempts).boxed().flatMap(attempt -> {
            Bound bound = databases.pick(bounds);
            CandidateDatabase scene = databases.fresh(1);
            return scene.rowsOf(bound.summed().field().table()).stream()
                    .limit(1)
                    .flatMap(row -> split(scene, row, bound).stream());
        });
    }

    /** Returns kept databases in which one table's rows are repeated with another value in one column. */
    Stream<CandidateDatabase> repeatedGroups(int attempts) {
        if (!target.code().hasHavingOrWindow() && !target.thresholds().anyCount()) {
            return Stream.empty();
        }
        List<CandidateDatabase> kept = databases.kept().stream()
                .filter(candidate -> !candidate.rows().isEmpty())
                .sorted(CandidateDatabase.BY_SIZE)
                .limit(attempts)
                .toList();
        return IntStream.range(0, kept.isEmpty() ? 0 : attempts).mapToObj(attempt -> {
            CandidateDatabase candidate = databases.pick(kept);
            GeneratedRow sample = databases.pick(candidate.rows());
            RowGenerator generator = databases.generator();
            Set<String> varied = databases.someRead(sample, 1);
            Set<String> keys = Sets.difference(databases.withKeyColumns(sample, varied), varied);
            int steps = 1 + random.nextInt(2);
            List<GeneratedRow> rows = new ArrayList<>(candidate.rows());
            for (GeneratedRow row : candidate.rowsOf(sample.table())) {
                GeneratedRow other = generator.step(row, varied, steps);
                rows.add(generator.step(other, keys, 2 * candidate.rows().size() + 20));
            }
            return databases.finished(rows, candidate.parameters(), generator);
        });
    }

    private Optional<CandidateDatabase> split(CandidateDatabase scene, GeneratedRow row, Bound bound) {
        SlotColumn cell = bound.summed();
        RowGenerator generator = databases.generator();
        List<BigDecimal> totals = totals(scene, bound);
        if (totals.isEmpty()) {
            return Optional.empty();
        }
        BigDecimal total = databases
                .pick(totals)
                .add(NumberValues.step(cell.type()).multiply(BigDecimal.valueOf(databases.pick(List.of(0, 0, 1, -1)))));
        // A condition on the group's count may ask for more rows than the sum does.
        int least = databases.pick(Lists.asList(
                        2, target.thresholds().upTo(2 * RowThresholds.SMALL).toArray(Integer[]::new)))
                + random.nextInt(2);
        return Stream.concat(Stream.of(least), ROW_COUNTS.stream().filter(count -> count > least))
                .map(count -> NumberValues.shares(cell.type(), total, count))
                .filter(shares ->
                        shares.stream().distinct().allMatch(share -> generator.allows(row, cell.column(), share)))
                .findFirst()
                .map(shares -> {
                    List<GeneratedRow> rows = new ArrayList<>(scene.rows());
                    rows.remove(row);
                    Set<String> keys = databases.withKeyColumns(row, Set.of());
                    for (int index = 0; index < shares.size(); index++) {
                        rows.add((index == 0 ? row : generator.step(row, keys, index))
                                .with(cell.column(), shares.get(index)));
                    }
                    return databases.finished(rows, scene.parameters(), generator);
                });
    }

    /** Returns the sums to aim at: the comparison's other values, or their quotients if it has a product. */
    private static List<BigDecimal> totals(CandidateDatabase scene, Bound bound) {
        UsedTerms terms = UsedTerms.in(bound.comparison().tree());
        Stream<String> others = bound.comparison().cells().stream()
                .filter(cell -> !cell.equals(bound.summed()))
                .flatMap(cell -> Stream.concat(Stream.of(scene.parameters()), scene.rows().stream())
                        .filter(row -> row.table().equals(cell.field().table()))
                        .flatMap(row -> Stream.ofNullable(row.values().get(cell.column()))));
        List<BigDecimal> numbers = Stream.concat(terms.literals().stream(), others)
                .flatMap(text -> NumberValues.parse(text).stream())
                .toList();
        List<BigDecimal> quotients = numbers.stream()
                .flatMap(total -> numbers.stream()
                        .filter(factor -> factor.signum() != 0 && factor.abs().compareTo(total.abs()) < 0)
                        .map(factor -> total.divide(factor, MathContext.DECIMAL64)))
                .toList();
        return terms.hasAny("*") && !quotients.isEmpty() ? quotients : numbers;
    }

    private static boolean isNumber(SlotColumn cell) {
        return switch (cell.type().family()) {
            case INTEGER, DECIMAL, FLOAT -> true;
            default -> false;
        };
    }
}
