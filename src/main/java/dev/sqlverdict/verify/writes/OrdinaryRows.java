package dev.sqlverdict.verify.writes;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.generate.ConditionGoal;
import dev.sqlverdict.generate.ExpressionCalculator;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.generate.GenerationStyle;
import dev.sqlverdict.generate.RowCondition;
import dev.sqlverdict.generate.RowGenerator;
import dev.sqlverdict.generate.RowSlot;
import dev.sqlverdict.generate.TableColumn;
import dev.sqlverdict.generate.TableConstraints;
import dev.sqlverdict.generate.TableExpressions;
import dev.sqlverdict.generate.TruthTables;
import dev.sqlverdict.generate.ValuePools;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Generates the unremarkable rows into which extreme values are then put. They are made from the structure, never from statistics. */
final class OrdinaryRows {
    private static final int ROWS = 24;

    private OrdinaryRows() {}

    /** Rows that aim to meet the table's constraints and the index's predicate. The database says which do. */
    static List<GeneratedRow> of(IndexInputs inputs, Catalog catalog, ExpressionCalculator calculator) {
        TableConstraints constraints = new TableConstraints(catalog);
        RowSlot slot = new RowSlot(inputs.table());
        List<RowCondition.Predicate> wanted = Stream.concat(
                        Stream.ofNullable(inputs.table().partitionCondition()),
                        Stream.ofNullable(inputs.index().predicate()))
                .flatMap(sql -> TableExpressions.parse(sql, catalog.dialect()).conjuncts().stream())
                .map(conjunct -> constraints.predicate(conjunct, slot))
                .filter(predicate -> !predicate.cells().isEmpty())
                .toList();
        // The columns of a CHECK vary too, since it may allow an extreme value only beside certain others.
        Set<TableColumn> varied = Stream.of(inputs.expressions(), inputs.table().checks(), inputs.existingPredicates())
                .flatMap(expressions -> inputs.columns(expressions).stream())
                .map(column -> new TableColumn(inputs.table().name(), column.name()))
                .collect(toImmutableSet());
        ValuePools pools = new ValuePools(constraints, calculator, List.of(slot), wanted, varied, Set.of());
        TruthTables truths = new TruthTables(pools, calculator);
        List<ConditionGoal> goals = wanted.stream()
                .map(predicate -> ConditionGoal.of(predicate, true))
                .toList();
        Random random = new Random(1);
        List<GeneratedRow> rows = new ArrayList<>();
        for (int number = 0; number < ROWS; number++) {
            GenerationStyle style = new GenerationStyle(0, number % 4 == 3 ? 0.5 : 0);
            RowGenerator generator = new RowGenerator(constraints, pools, truths, style, random);
            rows.add(requireNonNull(
                    generator.make(List.of(slot), goals, Map.of(), List.of()).get(slot)));
        }
        return rows.stream().distinct().toList();
    }
}
