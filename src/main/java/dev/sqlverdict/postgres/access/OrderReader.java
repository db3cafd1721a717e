package dev.sqlverdict.postgres.access;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.evidence.Access;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.sql.Phrase;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the order in which the steps above a scan want its rows. */
final class OrderReader {
    /** Fewer groups are hashed faster than an index can deliver them in order. */
    private static final double MANY_GROUPS = 1000;

    private static final double ALL = Double.POSITIVE_INFINITY;

    private final Scan scan;
    private final double kept;

    OrderReader(Scan scan, double kept) {
        this.scan = scan;
        this.kept = kept;
    }

    Optional<Access.Order> read() {
        Optional<Node> consumer = scan.largest()
                .node()
                .consumers()
                .filter(node -> !passesRowsOn(node))
                .findFirst();
        return consumer.flatMap(this::wantedBy)
                .or(() -> delivered(consumer.filter(node -> node.is("Limit")).isPresent()));
    }

    /** An order by distance from a constant, with a limit, is a search and no B-tree's order. */
    Optional<Condition> nearest(Access.Order order) {
        Scope scope = scan.scope();
        Phrase distance = Phrase.of(order.keys().get(0).expression());
        return Comparison.of(distance)
                .filter(comparison -> comparison.operator().equals("<->") && order.wanted() < kept)
                .flatMap(comparison -> scope.operand(comparison.left()).or(() -> scope.operand(comparison.right())))
                .map(operand -> new Condition(
                        Condition.Kind.NEAREST,
                        operand,
                        distance.text(),
                        scope.columns(distance),
                        List.of(),
                        false,
                        order.wanted() / kept,
                        List.of()));
    }

    private Optional<Access.Order> wantedBy(Node node) {
        if (node.is("Sort", "Incremental Sort")) {
            double wanted = limit(node)
                    .map(rows -> Math.max(
                            1, kept * rows / Math.max(1, node.inputs().get(0).rows())))
                    .orElse(ALL);
            return order(node.details("Sort Key"), wanted);
        } else if (node.is("Aggregate") && node.has("Strategy", "Hashed") && node.rows() >= MANY_GROUPS) {
            return order(node.details("Group Key"), ALL);
        } else if (node.is("Aggregate")
                && node.has("Strategy", "Plain")
                && node.all().noneMatch(Node::isJoin)) {
            return extreme(node);
        }
        return Optional.empty();
    }

    /** An aggregate of nothing but min and max of one operand needs only the ends of its order. */
    private Optional<Access.Order> extreme(Node aggregate) {
        Set<String> operands = new HashSet<>();
        for (String output : aggregate.details("Output")) {
            Phrase phrase = Phrase.of(output).unwrapped();
            Phrase call = phrase.from(phrase.token(0).is("partial") ? 1 : 0);
            if (call.size() != 2 || !call.token(0).isAny("min", "max")) {
                return Optional.empty();
            }
            operands.add(call.inner(1).text());
        }
        return operands.size() == 1 ? order(List.copyOf(operands), 1) : Optional.empty();
    }

    /** No step names the order that an index already gives, though a better index would have to keep it. */
    private Optional<Access.Order> delivered(boolean limited) {
        Node node = scan.largest().node();
        boolean forItsOrder = node.is("Index Scan", "Index Only Scan")
                && (limited || node.details("Index Cond").isEmpty())
                && node.details("Order By").isEmpty()
                && node.runs() <= node.consumers().findFirst().map(Node::runs).orElse(1.0);
        return scan.largest().indexes().stream()
                .map(Index::definition)
                .filter(index -> forItsOrder && index.method().equals(IndexDefinition.BTREE))
                .map(index -> new Access.Order(index.keys(), limited ? Math.max(1, kept) : ALL, false))
                .findFirst();
    }

    /** The rows that a LIMIT takes from the sort, with those that an OFFSET skips. */
    static Optional<Double> limit(Node sort) {
        return sort.consumers()
                .filter(node ->
                        !node.is("Gather Merge", "Merge Append", "Result", "LockRows", "Subquery Scan", "Unique"))
                .findFirst()
                .filter(node -> node.is("Limit"))
                .map(node -> node.measured() ? node.inputs().get(0).rows() : node.rows());
    }

    /** With as many leading keys as are this table's. A part of an order is worth having only under a limit. */
    private Optional<Access.Order> order(List<String> texts, double wanted) {
        List<IndexDefinition.Key> keys = texts.stream()
                .map(this::key)
                .takeWhile(Optional::isPresent)
                .flatMap(Optional::stream)
                .toList();
        return keys.isEmpty() || (keys.size() < texts.size() && wanted == ALL)
                ? Optional.empty()
                : Optional.of(new Access.Order(keys, wanted, true));
    }

    private Optional<IndexDefinition.Key> key(String text) {
        Phrase phrase = scan.scope().localize(text);
        if (phrase.contains("using")) {
            return Optional.empty();
        }
        int end = Math.min(phrase.find("desc"), Math.min(phrase.find("nulls", "first"), phrase.find("nulls", "last")));
        int collate = Math.min(end, phrase.find("collate"));
        boolean descending = phrase.contains("desc");
        boolean nullsFirst = descending ? !phrase.contains("nulls", "last") : phrase.contains("nulls", "first");
        return scan.scope()
                .operand(phrase.slice(0, collate))
                .map(operand -> new IndexDefinition.Key(
                        operand, collation(operand, phrase.slice(collate + 1, end)), null, descending, nullsFirst));
    }

    /** A key need not repeat its column's own collation. */
    private @Nullable String collation(String operand, Phrase named) {
        boolean own = IndexDefinition.Key.ascending(operand)
                .column()
                .flatMap(scan.scope().table()::column)
                .map(Column::collation)
                .filter(name -> name.equals(named.token(0).name()) || name.equals(named.text()))
                .isPresent();
        return named.isEmpty() || own ? null : named.text();
    }

    private static boolean passesRowsOn(Node node) {
        return node.isJoin()
                || node.is("Hash", "Gather", "Gather Merge", "Append", "Merge Append", "Result", "Materialize")
                || node.is("Subquery Scan", "LockRows");
    }
}
