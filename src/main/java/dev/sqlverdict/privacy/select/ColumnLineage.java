package dev.sqlverdict.privacy.select;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sqlverdict.privacy.ConstantProvenance;
import dev.sqlverdict.privacy.select.ValueTrace.Mark;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Field;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.With;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Traces a query's result columns to their origins. For each number that may be shown it adds a column that says
 * whether enough rows contribute to it, and passes that column up through subqueries and CTEs.
 */
final class ColumnLineage {
    private static final int MAX_STEPS = 200_000;
    private static final String ADDED = "enough rows for ";

    private final SelectPolicy policy;
    private final ExpressionTracer tracer;
    private final Map<Relation, List<ValueTrace>> relations = new HashMap<>();
    private final IdentityHashMap<Query, List<ValueTrace>> traced = new IdentityHashMap<>();
    private final IdentityHashMap<Select, List<Item>> added = new IdentityHashMap<>();
    private int steps;

    ColumnLineage(SelectPolicy policy, Function<String, ConstantProvenance> provenance) {
        this.policy = policy;
        tracer = new ExpressionTracer(policy, provenance, this);
    }

    /** Traces the query, and plans an extra result column for each column that may be shown under a condition. */
    List<ValueTrace> exported(Query query) {
        List<ValueTrace> columns = columns(query);
        boolean extensible = policy.masked() && isExtensible(query);
        List<ValueTrace> kept = columns.stream()
                .map(column -> extensible ? column : column.shownIf(null))
                .toList();
        if (extensible) {
            extend(
                    query,
                    IntStream.range(0, kept.size())
                            .filter(index -> kept.get(index).enough() != null)
                            .boxed()
                            .toList());
        }
        return kept;
    }

    /** Returns the query with the extra columns. Stars are expanded, since they would include those columns. */
    Query extended(Query query) {
        return new Mapper() {
            @Override
            public Node apply(Node node) {
                if (node instanceof Select select && added.containsKey(select)) {
                    return select.withItems(Expr.concat(select.items(), added.get(select)))
                            .map(this);
                }
                return node instanceof Item item ? new Item(on(item.expr()), item.name(), false) : node.map(this);
            }
        }.on(query);
    }

    List<ValueTrace> columns(Query query) {
        step();
        List<ValueTrace> columns;
        if (query instanceof With with) {
            with.ctes().forEach(this::define);
            columns = columns(with.body());
        } else {
            columns = query instanceof Select select ? select(select) : combine((SetOperation) query);
        }
        Stream.of(query.page().limit(), query.page().offset())
                .filter(Objects::nonNull)
                .map(tracer::trace)
                .forEach(policy::reveal);
        traced.put(query, columns);
        return columns;
    }

    ValueTrace column(Expr.Ref ref) {
        int position = ref.relation().position(ref.name());
        ValueTrace trace = requireNonNull(relations.get(ref.relation())).get(position);
        return trace.enough() == null
                ? trace
                : trace.shownIf(new Expr.Ref(ref.relation(), new Field(ADDED + position, "bool", true), true));
    }

    void step() {
        if (++steps > MAX_STEPS) {
            throw WithheldResult.refused("the query is too involved to trace");
        }
    }

    /** Traces a CTE. A recursive one is traced repeatedly until its columns' traces stop changing. */
    private void define(With.Cte cte) {
        if (!cte.isRecursive()) {
            relations.put(cte.relation(), exported(cte.query()));
            return;
        }
        boolean readsTables = !cte.all(FromItem.Stored.class).isEmpty();
        List<ValueTrace> columns = Collections.nCopies(
                cte.relation().fields().size(),
                new ValueTrace(readsTables ? Set.of(Mark.SOURCE) : Set.of(), true, null));
        while (!columns.equals(relations.put(cte.relation(), columns))) {
            columns = columns(cte.query()).stream()
                    .map(column -> column.shownIf(null))
                    .toList();
        }
    }

    private List<ValueTrace> select(Select select) {
        for (FromItem entry : select.from()) {
            relations.put(entry.relation(), entry(entry));
            entry.on().forEach(tracer::condition);
        }
        Expr.concat(select.where(), select.having()).forEach(tracer::condition);
        Expr.concat(select.groupBy(), select.distinctOn()).forEach(key -> policy.observe(tracer.trace(key)));
        select.page().order().forEach(key -> policy.observe(tracer.trace(key.expr())));
        boolean grouped = select.isGrouped();
        return select.exprs().stream()
                .map(tracer::trace)
                .map(column -> select.distinct() ? policy.observe(column) : column)
                .map(column -> grouped && needsGrouping(column.enough()) ? column.shownIf(null) : column)
                .toList();
    }

    private List<ValueTrace> entry(FromItem entry) {
        if (Set.copyOf(Lists.transform(entry.relation().fields(), Field::name)).size()
                        < entry.relation().fields().size()
                || entry.relation().fields().stream()
                        .anyMatch(field -> Ascii.toLowerCase(field.name()).startsWith(ADDED))) {
            throw WithheldResult.refused("give each column of a subquery a name of its own");
        } else if (entry.body() instanceof FromItem.Stored) {
            return Collections.nCopies(entry.relation().fields().size(), ValueTrace.COLUMN);
        } else if (entry.body() instanceof FromItem.CteName name) {
            return requireNonNull(relations.get(name.cte()));
        }
        return exported((Query) entry.body());
    }

    private List<ValueTrace> combine(SetOperation operation) {
        List<ValueTrace> columns = Streams.zip(
                        columns(operation.left()).stream(),
                        columns(operation.right()).stream(),
                        (left, right) -> policy.mixed(ValueTrace.oneOf(List.of(left, right))))
                .toList();
        if (!isUnionAll(operation)) {
            columns.forEach(policy::observe);
        }
        operation.page().order().forEach(key -> policy.observe(columns.get(((Expr.Position) key.expr()).index())));
        return columns;
    }

    private void extend(Query query, List<Integer> positions) {
        if (query instanceof Select select) {
            List<ValueTrace> columns = requireNonNull(traced.get(select));
            added.put(
                    select,
                    positions.stream()
                            .map(index ->
                                    new Item(requireNonNull(columns.get(index).enough()), ADDED + index, false))
                            .toList());
        } else {
            branches(query).forEach(branch -> extend(branch, positions));
        }
    }

    /** Whether a column can be added without changing which rows the query returns. */
    private static boolean isExtensible(Query query) {
        return query instanceof Select select
                ? !select.distinct()
                : (query instanceof With || isUnionAll((SetOperation) query))
                        && branches(query).stream().allMatch(ColumnLineage::isExtensible);
    }

    private static List<Query> branches(Query query) {
        return query instanceof SetOperation operation
                ? List.of(operation.left(), operation.right())
                : List.of(((With) query).body());
    }

    private static boolean isUnionAll(SetOperation operation) {
        return operation.operator() == SetOperation.Kind.UNION && operation.keepsDuplicates();
    }

    /** Whether the condition reads an extra column outside an aggregate, although GROUP BY does not list it. */
    private static boolean needsGrouping(@Nullable Expr condition) {
        Mapper outside = Mapper.deep(
                node -> node instanceof Expr.Call call && Functions.isAggregate(call) ? Expr.Constant.NULL : null);
        return condition != null
                && outside.on(condition).inputs().stream()
                        .anyMatch(ref -> ref.name().startsWith(ADDED));
    }
}
