package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.Scratch;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.generate.Calculator;
import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Dataset;
import dev.sqlverdict.generate.Field;
import dev.sqlverdict.generate.Pools;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.generate.RowGenerator;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.generate.Style;
import dev.sqlverdict.generate.TruthTables;
import dev.sqlverdict.sql.Name;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What two statements ask of the data, and where they ask differently. */
final class Target {
    /** The rows that one statement needs, and what they must satisfy. */
    record Demand(List<Slot> slots, Condition condition) {}

    private static final int MAX_CONTRASTED = 20;

    private final Parameters parameters;
    private final List<Demand> demands = new ArrayList<>();
    private final List<Name> materializedViews;
    private final Thresholds thresholds;
    private final Constraints constraints;
    private final Pools pools;
    private final TruthTables truths;
    private final Set<Condition.Leaf> distinctive = new LinkedHashSet<>();

    Target(Scratch scratch, Catalog catalog, Call original, Call rewritten) {
        parameters = new Parameters(scratch, original, rewritten);
        List<Outline> outlines = List.of(read(catalog, original), read(catalog, rewritten));
        materializedViews = List.copyOf(union(outlines, Outline::materializedViews));
        thresholds = new Thresholds(List.of(original.sql(), rewritten.sql()), union(outlines, Outline::counts));
        constraints = new Constraints(catalog);
        Calculator calculator = query -> calculate(scratch.runner(), query);
        pools = new Pools(
                constraints,
                calculator,
                ImmutableList.<Slot>builder()
                        .add(parameters.slot())
                        .addAll(union(outlines, Outline::slots))
                        .build(),
                ImmutableList.<Condition.Leaf>builder()
                        .addAll(parameters.aims())
                        .addAll(union(outlines, Outline::aims))
                        .build(),
                Sets.union(union(outlines, Outline::read), parameters.fields()));
        truths = new TruthTables(pools, calculator);
        List<Condition.Leaf> first = onlyIn(outlines.get(0), outlines.get(1));
        List<Condition.Leaf> second = onlyIn(outlines.get(1), outlines.get(0));
        distinctive.addAll(first);
        distinctive.addAll(second);
        predicates(first).forEach(one -> predicates(second).forEach(other -> truths.contrast(one, other)));
    }

    Parameters parameters() {
        return parameters;
    }

    /** The original's, then the rewrite's. */
    List<Demand> demands() {
        return demands;
    }

    Thresholds thresholds() {
        return thresholds;
    }

    Constraints constraints() {
        return constraints;
    }

    /** The conditions and expressions that one statement has more often than the other. */
    Set<Condition.Leaf> distinctive() {
        return distinctive;
    }

    boolean reads(Field field) {
        return pools.isRead(field);
    }

    RowGenerator generator(Style style, Random random) {
        return new RowGenerator(constraints, pools, truths, style, random);
    }

    Specimen specimen(List<Row> rows, Row parameterRow) {
        return new Specimen(new Dataset(rows, materializedViews), parameterRow);
    }

    private Outline read(Catalog catalog, Call call) {
        Outline outline = new Outline(parameters.slot());
        Condition condition = new QueryReader(catalog, outline).read(call.sql());
        demands.add(new Demand(outline.slots(), condition));
        return outline;
    }

    private static List<Condition.Leaf> onlyIn(Outline one, Outline other) {
        Multiset<List<Object>> surplus = Multisets.difference(meanings(one), meanings(other));
        return one.aims().stream()
                .filter(leaf -> surplus.contains(meaning(leaf)))
                .toList();
    }

    private static Multiset<List<Object>> meanings(Outline outline) {
        return HashMultiset.create(outline.aims().stream().map(Target::meaning).toList());
    }

    private static List<Object> meaning(Condition.Leaf leaf) {
        return leaf instanceof Condition.Predicate predicate
                ? List.of(predicate.sql(), leaf.fields())
                : List.of(Set.copyOf(leaf.fields()));
    }

    private static Stream<Condition.Predicate> predicates(List<Condition.Leaf> leaves) {
        return Streams.stream(Iterables.filter(leaves, Condition.Predicate.class))
                .limit(MAX_CONTRASTED);
    }

    private static <T> Set<T> union(List<Outline> outlines, Function<Outline, Collection<T>> part) {
        return outlines.stream()
                .flatMap(outline -> part.apply(outline).stream())
                .collect(toImmutableSet());
    }

    /** The expressions come from the statements, so they too run as the runner. */
    private static Optional<List<List<@Nullable String>>> calculate(Runner runner, String query) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try {
            runner.rows(Call.of(query), Trial.LIMIT, rows::add);
            return Optional.of(rows);
        } catch (StatementFailure failure) {
            return Optional.empty();
        }
    }
}
