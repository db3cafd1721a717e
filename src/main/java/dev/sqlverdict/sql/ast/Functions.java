package dev.sqlverdict.sql.ast;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr.Bracketed;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Row;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Classifies functions. No rule moves one that may be volatile, return many rows or be a user's aggregate. */
public final class Functions {
    private static final Set<String> AGGREGATES = words("""
            count sum avg min max bool_and bool_or every bit_and bit_or stddev stddev_pop stddev_samp variance var_pop
            var_samp corr covar_pop covar_samp array_agg string_agg json_agg jsonb_agg json_object_agg jsonb_object_agg
            percentile_cont percentile_disc mode""");
    private static final Set<String> WINDOW_FUNCTIONS =
            words("row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value");
    /** These look like calls, but the catalog has no function for them. */
    private static final Set<String> SYNTAX = words("coalesce nullif greatest least trim row grouping rollup cube");

    private Functions() {}

    public static boolean isAggregate(Call call) {
        // With several arguments, SQLite's min and max compare those.
        boolean compares = call.is("min", "max") && call.arguments().size() > 1;
        return call.window() == null && (call.withinGroup() || (isAggregate(call.name()) && !compares));
    }

    static boolean isAggregate(String name) {
        return AGGREGATES.contains(name);
    }

    public static boolean isOrderedSet(String name) {
        return Set.of("percentile_cont", "percentile_disc", "mode").contains(name);
    }

    /** Whether an aggregate gives the same answer however often each of its rows is repeated. */
    public static boolean ignoresDuplicates(Call aggregate) {
        return aggregate.distinct() || aggregate.is("min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or");
    }

    public static boolean isScalar(@Nullable String schema, String name, Catalog catalog) {
        return (schema == null && SYNTAX.contains(name)) || catalog.isStable(schema, name);
    }

    public static boolean isGroupingSet(Expr expr) {
        return expr instanceof Row
                || (expr instanceof Call call && call.is("rollup", "cube"))
                || expr instanceof Bracketed;
    }

    /** Whether the node has no side effects and no volatile parts, so that it may run more or less often. */
    public static boolean isRepeatable(Node node) {
        return node.all(Node.class).stream().allMatch(each -> {
            if (each instanceof FromItem.Stored stored && stored.table().kind() == Table.Kind.VIEW) {
                return stored.definition() != null && isRepeatable(stored.definition());
            }
            if (each instanceof Opaque
                    || each instanceof TableName
                    || each instanceof Dml
                    || each instanceof Page.Lock) {
                return false;
            }
            return !(each instanceof Call call)
                    || call.scalar()
                    || AGGREGATES.contains(call.name())
                    || WINDOW_FUNCTIONS.contains(call.name());
        });
    }

    /** Splits a list of names at whitespace. */
    public static Set<String> words(String text) {
        return ImmutableSet.copyOf(
                Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(text));
    }
}
