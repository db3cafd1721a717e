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
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.engine.Call;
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
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sql.parse.SqlPrinter;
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

/** What two statements ask of the data, and where they ask differently. */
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
    private static final String[] ORDERING_WORDS = {
        "(", ")", ",", "=", "<>", "!=", "<", "<=", ">", ">=", "between", "and", "is", "not", "null", "order", "by",
        "asc", "desc", "nulls", "first", "last"
    };

    private final Parameters parameters;
    private final List<Demand> demands = new ArrayList<>();
    private final List<Name> materializedViews;
    private final List<String> texts;
    private final ReachedCode code;
    private final Set<Condition.Leaf> aims;
    private final Thresholds thresholds;
    private final Constraints constraints;
    private final Pools pools;
    private final TruthTables truths;
    private final Set<Condition.Leaf> distinctive = new LinkedHashSet<>();

    /** @param focus a moment that dates and times should be near, besides the statements' constants */
    Target(Scratch scratch, Catalog catalog, Call original, Call rewritten, @Nullable LocalDateTime focus) {
        parameters = new Parameters(scratch, catalog.dialect(), original, rewritten);
        List<Outline> outlines = List.of(read(scratch, catalog, original), read(scratch, catalog, rewritten));
        materializedViews = List.copyOf(union(outlines, Outline::materializedViews));
        texts = Stream.of(original, rewritten)
                .flatMap(call -> RoutineQueries.texts(call).stream())
                .toList();
        code = new ReachedCode(scratch, catalog, texts);
        aims = union(outlines, Outline::aims);
        thresholds = new Thresholds(texts, union(outlines, Outline::counts));
        constraints = new Constraints(catalog);
        List<Condition.Leaf> first = onlyIn(outlines.get(0), outlines.get(1));
        List<Condition.Leaf> second = onlyIn(outlines.get(1), outlines.get(0));
        distinctive.addAll(first);
        distinctive.addAll(second);
        Calculator calculator = scratch::calculate;
        pools = new Pools(
                constraints,
                calculator,
                ImmutableList.<Slot>builder()
                        .add(parameters.slot())
                        .addAll(union(outlines, Outline::slots))
                        .build(),
                ImmutableList.<Condition.Leaf>builder()
                        .addAll(parameters.aims())
                        .addAll(distinctive)
                        .addAll(aims)
                        .build(),
                Sets.union(union(outlines, Outline::read), parameters.fields()),
                Sets.symmetricDifference(literals(original), literals(rewritten)));
        if (focus != null) {
            pools.focusOn(focus);
        }
        truths = new TruthTables(pools, calculator);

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
                        || !Lexer.code(predicate.sql()).stream()
                                .allMatch(
                                        token -> Condition.Predicate.isVariable(token) || token.isAny(ORDERING_WORDS)));
    }

    boolean reads(Field field) {
        return pools.isRead(field);
    }

    boolean areRelated(Field one, Field other) {
        return pools.areRelated(one, other);
    }

    /** Both statements, and the code that they replace. */
    List<String> texts() {
        return texts;
    }

    RowGenerator generator(Style style, Random random) {
        return new RowGenerator(constraints, pools, truths, style, random);
    }

    Specimen specimen(List<Row> rows, Row parameterRow) {
        return new Specimen(new Dataset(rows, materializedViews), parameterRow);
    }

    private Outline read(Scratch scratch, Catalog catalog, Call call) {
        Outline outline = new Outline(parameters.slot());
        QueryReader reader = new QueryReader(catalog, outline);
        List<Condition> conditions = new ArrayList<>(
                List.of(reader.read(asQuery(catalog.dialect().standard(call.sql()), catalog.dialect()))));
        RoutineQueries.of(call).forEach(query -> conditions.add(new Condition.Either(reader.read(query))));
        // Reading a body may find further functions.
        for (int index = 0; index < outline.functions().size(); index++) {
            scratch.functionBodies(outline.functions().get(index)).stream()
                    .flatMap(Target::queries)
                    .forEach(query -> conditions.add(new Condition.Either(reader.read(query))));
        }
        demands.add(new Demand(outline.slots(), new Condition.All(conditions)));
        return outline;
    }

    /** With each write replaced by the query that finds its rows. */
    private static String asQuery(String sql, Dialect dialect) {
        return SqlParser.statementOrOpaque(sql, dialect)
                .query()
                .filter(query -> !query.all(Dml.class).isEmpty())
                .map(Mapper.deep(node -> node instanceof Dml write ? rowsOf(write) : null)::on)
                .map(query -> SqlPrinter.print(query, dialect))
                .orElseGet(() -> Steps.of(sql).asOneQuery());
    }

    private static Query rowsOf(Dml write) {
        Dml.NewRows inserted = write.actions().get(0).inserted();
        return write.verb() == Dml.Verb.INSERT && inserted != null && inserted.rows() != null
                ? inserted.rows()
                : write.selection()
                        .withItems(
                                Expr.concat(write.returning(), write.selection().items()));
    }

    /** Each outermost SELECT in a function's body. */
    private static Stream<String> queries(String body) {
        return Phrase.of(body).split(";").stream()
                .flatMap(statement -> statement.levels().stream()
                        .filter(level -> level.contains("select"))
                        .limit(1)
                        .map(level -> level.from(level.find("select")).text()));
    }

    private static Set<String> literals(Call call) {
        return RoutineQueries.texts(call).stream()
                .flatMap(text -> Lexer.code(text).stream())
                .filter(Token::isLiteral)
                .map(Token::value)
                .collect(toImmutableSet());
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
}
