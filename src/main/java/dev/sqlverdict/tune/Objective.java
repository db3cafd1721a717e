package dev.sqlverdict.tune;

import static java.util.Objects.requireNonNull;

import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.workload.Statement;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * The objective of the optimization. It puts gains and costs on one scale, on which making a statement of average
 * weight e (2.718) times faster is worth 1.
 *
 * <p>A gain has two terms. The logarithm of the speed-up keeps one very slow statement from taking the whole budget.
 * The share of the workload's time that is saved makes sure that it still gets most of it.
 */
final class Objective {
    /** A speed-up counts in full down to this time, and only in part below it. */
    static final double FLOOR_MILLIS = 1;

    private static final double SHARE_BELOW_THE_FLOOR = 0.1;

    /** For indexes up to this size, it does not pay to search for smaller ones. */
    static final long SMALL_BYTES = 1L << 20;

    /** An index as large as its table with all its indexes must gain about 10x; a third as large, about 2x. */
    private static final double PRICE_OF_A_WHOLE_TABLE = 2.3;

    /** A user who names a budget has said what space is worth, so only an index that adds very little is left out. */
    private static final double PRICE_OF_A_WHOLE_TABLE_WITHIN_A_BUDGET = 1;

    private static final double PRICE_OF_AN_OBJECT = 0.05;

    private static final double NEGLIGIBLE = 0.1;

    /** A code change must bring about 1.3x over what indexes alone do. */
    private static final double PRICE_OF_A_LOCAL_CHANGE = 0.25;

    /** Keeps an index on a small table cheap, whatever its share of that table. */
    private static final long SMALL_TABLE_BYTES = 8L << 20;

    private final Map<String, Double> baselines;
    private final ToLongFunction<Name> tableSize;
    private final ToLongFunction<Change.Ddl> size;
    private final double priceOfAWholeTable;
    private final double meanWeight;
    private final double meanWeightedMillis;

    Objective(
            Collection<Statement> statements,
            ToDoubleFunction<Statement> baseline,
            ToLongFunction<Name> tableSize,
            ToLongFunction<Change.Ddl> size,
            boolean budgeted) {
        this.priceOfAWholeTable = budgeted ? PRICE_OF_A_WHOLE_TABLE_WITHIN_A_BUDGET : PRICE_OF_A_WHOLE_TABLE;
        this.baselines = statements.stream().collect(Collectors.toMap(Statement::name, baseline::applyAsDouble));
        this.tableSize = tableSize;
        this.size = size;
        this.meanWeight =
                statements.stream().mapToDouble(Statement::weight).average().orElse(1);
        this.meanWeightedMillis = statements.stream()
                .mapToDouble(statement -> statement.weight() * baseline(statement))
                .average()
                .orElse(1);
    }

    double baseline(Statement statement) {
        return requireNonNull(baselines.get(statement.name()));
    }

    double relativeWeight(Statement statement) {
        return statement.weight() / meanWeight;
    }

    /** Returns the option's worth, without the price of its DDL, which statements may share. */
    double of(StatementOption option) {
        double before = baseline(option.statement());
        double weight = option.statement().weight();
        double aboveFloor = Math.log(Math.max(before, FLOOR_MILLIS) / Math.max(option.millis(), FLOOR_MILLIS));
        double belowFloor = Math.log(before / option.millis()) - aboveFloor;
        double speedUp =
                (aboveFloor + SHARE_BELOW_THE_FLOOR * belowFloor) * Math.sqrt(relativeWeight(option.statement()));
        double saved = weight * (before - option.millis()) / meanWeightedMillis;
        return speedUp
                + saved
                - PRICE_OF_A_LOCAL_CHANGE * option.local().changes().size();
    }

    double price(Change.Ddl change) {
        long tableBytes = change.target().map(tableSize::applyAsLong).orElse(0L);
        return PRICE_OF_AN_OBJECT + priceOfAWholeTable * bytes(List.of(change)) / (tableBytes + SMALL_TABLE_BYTES);
    }

    double price(Collection<Change.Ddl> changes) {
        return changes.stream().mapToDouble(this::price).sum();
    }

    long bytes(Collection<? extends Change.Ddl> changes) {
        return changes.stream()
                .mapToLong(change -> Math.max(0, size.applyAsLong(change)))
                .sum();
    }

    /** Whether even saving all of its time would not pay for another index. */
    boolean isNegligible(StatementOption option) {
        return option.statement().weight() * option.millis() / meanWeightedMillis < NEGLIGIBLE;
    }
}
