package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.sqlverdict.analysis.ConditionClassifier;
import dev.sqlverdict.analysis.ResultOrder;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.AccessCondition;
import dev.sqlverdict.evidence.AccessCondition.Kind;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.TableAccess;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.run.SqlitePlanReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows the nested loops of one block, outermost first, and works out how many rows pass through each. */
final class NestedLoops {
    /** Building an automatic index takes about as long as scanning the table this many times. */
    private static final double AUTOMATIC_INDEX_SCANS = 3;

    private static final double UNKNOWN_ROWS = 1000;
    private static final Pattern SOUGHT = Pattern.compile("(?:\\(| AND )([^(]+?)[=<>]\\?");

    private final QueryBlock block;
    private final ShareCounter counter;
    private final double blockRuns;
    private final boolean sorted;
    private final Set<Relation> entered = new HashSet<>();
    private double runs;

    /** @param sorted whether the plan sorts the block's rows */
    NestedLoops(QueryBlock block, ShareCounter counter, double blockRuns, boolean sorted) {
        this.block = block;
        this.counter = counter;
        this.blockRuns = blockRuns;
        this.sorted = sorted;
        runs = blockRuns;
    }

    /** The rows that have come through the loops so far, in all runs. */
    double rows() {
        return runs;
    }

    /**
     * Enters the next loop and returns its table's access. A second access describes the table as the outermost loop,
     * if it could then deliver the block's order.
     */
    List<TableAccess> enter(FromItem entry, Plan.Node node) {
        boolean first = entered.isEmpty();
        List<Expr> known = block.conditions(entry).stream()
                .filter(each -> entered.containsAll(block.partners(each, entry)))
                .toList();
        entered.add(entry.relation());
        if (entry.table().isEmpty()) {
            runs *= known.stream().allMatch(each -> block.partners(each, entry).isEmpty()) ? rows(entry) : 1;
            return List.of();
        }
        Table table = entry.table().get();
        ConditionClassifier reader = classifier(entry);
        List<AccessCondition> conditions = reader.conditions(known);
        List<IndexDefinition.Key> keys = reader.keys(WantedOrder.wanted(block.select()));
        boolean stops = !keys.isEmpty() || !sorted;
        double passing = joinedRows(entry, new HashSet<>())
                / Math.max(1e-9, table.rows() * AccessCondition.share(localConditions(entry)));
        TableAccess.Order order = new TableAccess.Order(
                keys, stops ? WantedOrder.rows(block) / passing : Double.POSITIVE_INFINITY, sorted);
        double kept = table.rows() * AccessCondition.share(conditions);
        double part = first && !sorted ? Math.min(1, order.wanted() / Math.max(1e-9, kept)) : 1;
        TableAccess.Work work = work(table, node, conditions, part);
        runs = Math.max(1, runs * (entry.isInner() ? work.rowsKept() : Math.max(1, work.rowsKept())));

        Set<String> columns =
                block.select().without(block.select().filters(entry.relation())).columnsOf(entry.relation()).stream()
                        .map(Expr.Ref::name)
                        .filter(column -> !ObjectNames.primaryColumns(table).contains(column))
                        .collect(toImmutableSet());
        TableAccess access = new TableAccess(
                table, table.rows(), conditions, columns, first ? order : null, joins(entry, first), work);
        if (first || keys.isEmpty() || !entry.isInner() || Double.isInfinite(order.wanted())) {
            return List.of(access);
        }
        double read = work.rowsRead() * work.runs() / blockRuns;
        TableAccess.Work asOutermost = new TableAccess.Work(
                work.method(), work.indexes(), blockRuns, read, work.rowsKept() * work.runs() / blockRuns);
        return List.of(
                access,
                new TableAccess(table, table.rows(), localConditions(entry), columns, order, List.of(), asOutermost));
    }

    private TableAccess.Work work(Table table, Plan.Node node, List<AccessCondition> conditions, double part) {
        String line = SqlitePlanReader.line(node);
        boolean automatic = line.contains(" USING AUTOMATIC ");
        boolean byKey = !automatic && line.contains("PRIMARY KEY");
        Set<Name> names = byKey
                ? Set.of(ObjectNames.primaryKey(table.name()))
                : node.nodes().flatMap(each -> Stream.ofNullable(each.index())).collect(toImmutableSet());
        List<Index> indexes = table.indexes().stream()
                .filter(index -> names.contains(index.name()))
                .toList();
        Set<String> sought = SOUGHT.matcher(line)
                .results()
                .map(found -> Dialect.SQLITE.storedName(found.group(1)))
                .flatMap(name -> name.equals("rowid") ? ObjectNames.primaryColumns(table).stream() : Stream.of(name))
                .collect(toImmutableSet());
        String predicate = indexes.stream()
                .map(index -> Strings.nullToEmpty(index.definition().predicate()))
                .collect(joining());
        Predicate<AccessCondition> isSought =
                condition -> !condition.is(Kind.OTHER, Kind.NOT_EQUAL, Kind.PATTERN, Kind.TWO_COLUMNS)
                        && sought.contains(condition.key().column().orElse("<expr>"));
        List<AccessCondition> indexed = conditions.stream()
                .filter(each -> each.is(Kind.EITHER)
                        ? line.equals(SqlitePlanReader.MULTI_INDEX)
                        : predicate.contains(each.sql()) || isSought.test(each))
                .toList();
        double found = table.rows() * AccessCondition.share(indexed);
        TableAccess.Method method = byKey || (!automatic && line.contains("COVERING INDEX"))
                ? TableAccess.Method.INDEX_ONLY
                : names.isEmpty() ? TableAccess.Method.TABLE_SCAN : TableAccess.Method.INDEX;
        return new TableAccess.Work(
                method,
                indexes,
                runs,
                part * found + (automatic ? AUTOMATIC_INDEX_SCANS * table.rows() / runs : 0),
                part * table.rows() * AccessCondition.share(conditions));
    }

    /** Lists the other ways to reach the table: by a lookup from each table that it joins, or as the outermost loop. */
    private List<TableAccess.Join> joins(FromItem entry, boolean first) {
        List<TableAccess.Join> joins = new ArrayList<>();
        links(entry)
                .forEach((other, keys) -> joins.add(new TableAccess.Join(
                        keys, blockRuns * joinedRows(other, new HashSet<>(Set.of(entry.relation()))), false)));
        if (!first && entry.isInner()) {
            joins.add(new TableAccess.Join(
                    localConditions(entry).stream()
                            .filter(AccessCondition::correlated)
                            .toList(),
                    blockRuns,
                    false));
        }
        return joins;
    }

    /** Estimates the entry's rows that pass its own conditions and have a match in the entries not yet seen. */
    private double joinedRows(FromItem entry, Set<Relation> seen) {
        seen.add(entry.relation());
        double rows = rows(entry);
        for (Map.Entry<FromItem, List<AccessCondition>> link : links(entry).entrySet()) {
            if (!seen.contains(link.getKey().relation())) {
                rows *= Math.min(1, joinedRows(link.getKey(), seen) * AccessCondition.share(link.getValue()));
            }
        }
        return rows;
    }

    private double rows(FromItem entry) {
        double limit = entry.body() instanceof Query query ? ResultOrder.rowsWanted(query.page()) : UNKNOWN_ROWS;
        return entry.table()
                .map(table -> table.rows() * AccessCondition.share(localConditions(entry)))
                .orElse(Math.min(limit, UNKNOWN_ROWS));
    }

    private List<AccessCondition> localConditions(FromItem entry) {
        return conditionsWith(entry, Set.of());
    }

    private Map<FromItem, List<AccessCondition>> links(FromItem entry) {
        Map<FromItem, List<AccessCondition>> links = Maps.toMap(
                entry.table().isPresent() ? block.select().from() : List.of(),
                other -> conditionsWith(entry, Set.of(other.relation())));
        return Maps.filterValues(links, keys -> !keys.isEmpty());
    }

    private List<AccessCondition> conditionsWith(FromItem entry, Set<Relation> partners) {
        return classifier(entry)
                .conditions(block.conditions(entry).stream()
                        .filter(each -> block.partners(each, entry).equals(partners))
                        .toList());
    }

    private ConditionClassifier classifier(FromItem entry) {
        return new SqliteConditionClassifier(entry, counter::share);
    }
}
