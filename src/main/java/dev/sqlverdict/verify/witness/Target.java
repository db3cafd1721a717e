package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.engine.Scratch;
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
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes what two statements require of the data, and where their requirements differ. */
final class Target {
    /** The rows that one statement needs, and what they must satisfy. */
    record Demand(List<Slot> slots, Condition condition) {
        /** The pairs of slots that have the same table and the same filters, as in a repeated subquery. */
        List<List<Slot>> repeated() {
            Map<Slot, Set<List<Object>>> filters = new LinkedHashMap<>();
            condition
                    .leaves()
                    .filter(leaf -> leaf.cells().size() == 1)
                    .forEach(leaf -> filters.computeIfAbsent(leaf.cells().get(0).slot(), slot -> new HashSet<>())
                            .add(meaning(leaf)));
            Map<Set<List<Object>>, Slot> first = new HashMap<>();
            return filters.entrySet().stream()
                    .map(entry ->
                            List.of(first.computeIfAbsent(entry.getValue(), same -> entry.getKey()), entry.getKey()))
                    .toList();
        }
    }

    private static final int MAX_CONTRASTED = 20;

    private final Parameters parameters;
    private final List<Demand> demands = new ArrayList<>();
    private final List<Name> materializedViews;
    private final List<Node> trees;
    private final ReachedCode code;
    private final Set<Condition.Leaf> aims;
    private final Thresholds thresholds;
    private final Constraints constraints;
    private final Pools pools;
    private final TruthTables truths;
    private final Set<Condition.Leaf> distinctive = new LinkedHashSet<>();
    private boolean missedClauses;

    /** @param focus a moment that dates and times should be near, besides the statements' constants */
    Target(Scratch scratch, Catalog catalog, ParsedCall original, ParsedCall rewritten, @Nullable LocalDateTime focus) {
        parameters = new Parameters(scratch, catalog.dialect(), original, rewritten);
        List<Aims> both = List.of(aimAt(original, scratch, catalog), aimAt(rewritten, scratch, catalog));
        materializedViews = List.copyOf(union(both, Aims::materializedViews));
        trees = Expr.concat(original.trees(), rewritten.trees());
        code = new ReachedCode(scratch, catalog, trees);
        aims = union(both, Aims::uses).stream().map(Aims.Use::leaf).collect(toImmutableSet());
        thresholds = new Thresholds(trees, union(both, Aims::counts));
        constraints = new Constraints(catalog);
        List<Condition.Leaf> first = onlyIn(both.get(0), both.get(1));
        List<Condition.Leaf> second = onlyIn(both.get(1), both.get(0));
        distinctive.addAll(first);
        distinctive.addAll(second);
        Calculator calculator = scratch::calculate;
        List<Slot> slots = Expr.concat(List.of(parameters.slot()), List.copyOf(union(both, Aims::slots)));
        List<Condition.Leaf> leaves = ImmutableList.copyOf(Iterables.concat(parameters.aims(), distinctive, aims));
        Set<Field> read = Sets.union(union(both, Aims::read), parameters.fields());
        Set<String> changedLiterals = Sets.symmetricDifference(literals(original), literals(rewritten));
        pools = new Pools(constraints, calculator, slots, leaves, read, changedLiterals);
        if (focus != null) {
            pools.focusOn(focus);
        }
        truths = new TruthTables(pools, calculator);

        predicates(first).forEach(one -> predicates(second).forEach(other -> truths.contrast(one, other)));
    }

    Parameters parameters() {
        return parameters;
    }

    /** Returns the original's demand and then the rewrite's. */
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

    /** Every condition and expression of either statement that holds a column or placeholder. */
    Stream<Condition.Predicate> predicates() {
        return Streams.stream(Iterables.filter(aims, Condition.Predicate.class));
    }

    ReachedCode code() {
        return code;
    }

    /** Whether a result may depend on the session's time zone, other than in how it is printed. */
    boolean readsZone() {
        return code.namesZone() || aims.stream().anyMatch(Target::convertsMoment);
    }

    /** Sorting moments that have a zone, or comparing them with each other, is the same in every zone. */
    private static boolean convertsMoment(Condition.Leaf aim) {
        long moments = aim.cells().stream()
                .filter(cell -> cell.type().family() == DataType.Family.TIMESTAMP_WITH_ZONE)
                .count();
        return moments > 0
                && aim instanceof Condition.Predicate predicate
                && (moments < aim.cells().size()
                        || !predicate.tree().all(Expr.class).stream().allMatch(Target::onlyOrders));
    }

    private static boolean onlyOrders(Expr expr) {
        return expr instanceof ColumnName
                || expr instanceof Between
                || expr instanceof Expr.Row
                || expr.equals(Constant.NULL)
                || (expr instanceof Infix test && (test.isComparison() || test.is(Operator.IS, Operator.IS_NOT)));
    }

    /** Whether a statement has a query at which no rows could be aimed. */
    boolean missedClauses() {
        return missedClauses;
    }

    boolean reads(Field field) {
        return pools.isRead(field);
    }

    boolean areRelated(Field one, Field other) {
        return pools.areRelated(one, other);
    }

    /** Both statements, and the code that they replace. */
    List<Node> trees() {
        return trees;
    }

    RowGenerator generator(Style style, Random random) {
        return new RowGenerator(constraints, pools, truths, style, random);
    }

    Specimen specimen(List<Row> rows, Row parameterRow) {
        return new Specimen(new Dataset(rows, materializedViews), parameterRow);
    }

    private Aims aimAt(ParsedCall parsed, Scratch scratch, Catalog catalog) {
        Aims found = new Aims(parameters.slot(), catalog.dialect());
        QueryFlattener flattener = new QueryFlattener(catalog, found);
        List<Condition> conditions = new ArrayList<>();
        conditions.add(flattener.statement(Steps.of(parsed.call().sql()).asOneQuery()));
        Streams.forEachPair(
                parsed.call().replacements().stream(),
                parsed.bodies().stream(),
                (replaced, body) -> conditions.addAll(flattener.routine(
                        body, replaced instanceof Change.ReplaceRoutine routine ? routine.parameters() : List.of())));
        // The functions that follow are the same for both statements.
        missedClauses |= flattener.missedClauses();
        new ReachedCode(scratch, catalog, parsed.trees())
                .functions()
                .forEach(body -> conditions.addAll(flattener.routine(body, List.of())));
        demands.add(new Demand(found.slots(), new Condition.All(conditions)));
        return found;
    }

    private static Set<String> literals(ParsedCall call) {
        return call.trees().stream()
                .flatMap(tree -> UsedTerms.in(tree).literals().stream())
                .collect(toImmutableSet());
    }

    private static List<Condition.Leaf> onlyIn(Aims one, Aims other) {
        Multiset<List<Object>> surplus = Multisets.difference(meanings(one), meanings(other));
        return one.uses().stream()
                .filter(use -> surplus.contains(meaning(use)))
                .map(Aims.Use::leaf)
                .distinct()
                .toList();
    }

    private static Multiset<List<Object>> meanings(Aims aims) {
        return HashMultiset.create(aims.uses().stream().map(Target::meaning).toList());
    }

    private static List<Object> meaning(Aims.Use use) {
        return List.of(meaning(use.leaf()), use.role());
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

    private static <T> Set<T> union(List<Aims> both, Function<Aims, Collection<T>> part) {
        return both.stream().flatMap(each -> part.apply(each).stream()).collect(toImmutableSet());
    }
}
