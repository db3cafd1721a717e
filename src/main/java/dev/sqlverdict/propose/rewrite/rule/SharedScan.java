package dev.sqlverdict.propose.rewrite.rule;

import static dev.sqlverdict.sql.ast.Expr.concat;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.sqlverdict.analysis.RuntimeErrors;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Merges aggregating queries over the same tables into one that reads them once and uses FILTER. */
final class SharedScan {
    static final String WHY = "one pass with FILTER replaces several over the same rows";

    private final Select first;
    private final Map<Select, Select> aligned = new LinkedHashMap<>();

    private SharedScan(Select first) {
        this.first = first;
        aligned.put(first, first);
    }

    /** Partitions the queries into groups that can share a scan. */
    static List<SharedScan> group(List<Select> selects) {
        List<SharedScan> scans = new ArrayList<>();
        for (Select select : selects) {
            if (scans.stream().noneMatch(scan -> scan.admit(select))) {
                scans.add(new SharedScan(select));
            }
        }
        return scans;
    }

    /** Returns the groups that have more than one query. */
    static Stream<SharedScan> repeated(List<Select> selects) {
        return group(selects).stream().filter(scan -> scan.members().size() > 1);
    }

    private boolean admit(Select select) {
        Select same = select.over(first).orElse(null);
        if (same == null || !concat(first.from(), same.from()).stream().allMatch(FromItem::isInner)) {
            return false;
        }
        // The joins must agree: only filters on one table may differ.
        boolean fits = Sets.symmetricDifference(Set.copyOf(same.conditions()), Set.copyOf(first.conditions())).stream()
                .allMatch(condition -> condition.reads().size() == 1
                        && condition.readsAny(first.relations())
                        && condition.all(Query.class).isEmpty()
                        && !RuntimeErrors.canFail(condition));
        if (fits) {
            aligned.put(select, same);
        }
        return fits;
    }

    Set<Select> members() {
        return aligned.keySet();
    }

    /** Returns the merged query, which has each aggregate as a column. */
    Select merged() {
        List<Expr> common = common();
        List<List<Expr>> own = aligned.values().stream()
                .map(select -> select.without(common).conditions())
                .distinct()
                .toList();
        List<Expr> any = own.contains(List.of())
                ? List.of()
                : List.of(Expr.or(own.stream().map(Expr::and).toList()));
        List<Call> aggregates = members().stream()
                .flatMap(member -> filtered(member).aggregates().stream())
                .toList();
        return first.without(first.without(common).conditions())
                .and(any)
                .rows(Projection.of(aggregates).items());
    }

    /** Replaces each aggregate by its column, in an entry that reads {@link #merged}. */
    Mapper columns(FromItem totals) {
        return new Projection(merged().items()).onto(totals);
    }

    /** Returns a member's result columns, computed from the aggregates of {@link #merged}. */
    Select filtered(Select member) {
        Select select = requireNonNull(aligned.get(member));
        List<Expr> own = select.without(common()).conditions();
        return Mapper.replacing(Maps.toMap(select.aggregates(), call -> call.filtered(own)))
                .on(select.withoutFromAndWhere());
    }

    /** Maps each member, as a scalar subquery, to its value with the mapper applied to its aggregates. */
    Map<Expr, Expr> values(Mapper aggregates) {
        Map<Expr, Expr> values = new HashMap<>();
        members()
                .forEach(member -> values.put(
                        Subquery.of(member),
                        aggregates.on(filtered(member).exprs().get(0))));
        return values;
    }

    private List<Expr> common() {
        return first.conditions().stream()
                .filter(condition -> aligned.values().stream()
                        .allMatch(each -> each.conditions().contains(condition)))
                .toList();
    }
}
