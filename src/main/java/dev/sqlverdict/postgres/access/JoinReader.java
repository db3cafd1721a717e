package dev.sqlverdict.postgres.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.evidence.Access;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Relation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the joins in which a table could be looked up by key instead of being read as it is now. */
final class JoinReader {
    private final Scan scan;
    private final PlanConditionClassifier reader;
    private final Map<Scan, Access> accesses;

    /** The accesses are those of the whole plan, as yet without joins. */
    JoinReader(Scan scan, PlanConditionClassifier reader, Map<Scan, Access> accesses) {
        this.scan = scan;
        this.reader = reader;
        this.accesses = accesses;
    }

    List<Access.Join> read() {
        return scan.top()
                .consumers()
                .takeWhile(node -> !node.is("Aggregate", "WindowAgg", "Limit", "SetOp"))
                .filter(Node::isJoin)
                .flatMap(this::through)
                .toList();
    }

    private Stream<Access.Join> through(Node join) {
        boolean outer = scan.top().feeds(join.inputs().get(0));
        if (join.has("Join Type", "Full")
                || (outer ? join.has("Join Type", "Left", "Anti") : join.has("Join Type", "Right", "Right Anti"))) {
            return Stream.empty();
        }
        Node other = join.inputs().get(outer ? 1 : 0);
        boolean firstMatchOnly =
                outer ? join.has("Join Type", "Right Semi", "Right Anti") : join.has("Join Type", "Semi", "Anti");
        List<String> texts = new ArrayList<>(join.details("Hash Cond", "Merge Cond", "Join Filter"));
        boolean probed = join.is("Nested Loop") && outer;
        if (probed) {
            other.all().forEach(node -> texts.addAll(node.details("Index Cond", "Recheck Cond", "Filter")));
        }
        List<Expr> links = scan.scope().conjuncts(texts).stream()
                .filter(conjunct -> conjunct.reads().size() > 1
                        && reader.restriction(conjunct).isPresent())
                .toList();
        List<Condition> keys = reader.conditions(links);
        double otherRows = probed && !other.is("Materialize") ? Double.POSITIVE_INFINITY : other.rows();
        Stream<Access.Join> lookup = Stream.of(keys)
                .filter(found -> !found.isEmpty())
                .map(found ->
                        new Access.Join(found, join.runs() * Math.min(otherRows, partnerRows(links)), firstMatchOnly))
                .filter(found -> Double.isFinite(found.lookups()));
        boolean couldDrive = join.is("Nested Loop") && !outer && join.has("Join Type", "Inner", "Semi");
        return couldDrive ? Stream.concat(lookup, Stream.of(new Access.Join(List.of(), join.runs(), false))) : lookup;
    }

    /** How many rows the tables that supply the keys' values would give if they were read first. */
    private double partnerRows(List<Expr> links) {
        Set<String> partners = links.stream()
                .flatMap(link -> link.reads().stream())
                .filter(relation -> !relation.equals(scan.scope().own()))
                .map(Relation::name)
                .collect(toImmutableSet());
        return accesses.entrySet().stream()
                .filter(entry -> !Collections.disjoint(entry.getKey().scope().aliases(), partners))
                .mapToDouble(entry -> rowsAlone(entry.getValue()))
                .max()
                .orElse(Double.POSITIVE_INFINITY);
    }

    private static double rowsAlone(Access access) {
        List<Condition> own = access.conditions().stream()
                .filter(condition -> !condition.correlated())
                .toList();
        double rows = Math.max(1, access.rows() * Condition.share(own));
        return access.order() == null ? rows : Math.min(rows, access.order().wanted());
    }
}
