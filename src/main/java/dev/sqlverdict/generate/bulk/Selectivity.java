package dev.sqlverdict.generate.bulk;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.generate.TableExpressions;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How much of a table one of the workload's conditions selects.
 *
 * @param condition SQL in which the table's columns stand unqualified
 * @param share {@link #UNKNOWN} if it only has to select something
 * @param equality set if it only compares a column with constants
 */
public record Selectivity(
        String condition, double share, @Nullable Equality equality) {
    public static final double UNKNOWN = -1;

    public record Equality(String column, List<String> constants) {}

    Selectivity withEquality(String column, List<String> constants) {
        return new Selectivity(condition, share, new Equality(column, constants));
    }

    public Selectivity withShare(double other) {
        return new Selectivity(condition, other, equality);
    }

    /** Returns, by column name, the literals of the simple conditions other than equalities. */
    public static ListMultimap<String, String> limits(List<Selectivity> conditions, Dialect dialect) {
        ListMultimap<String, String> limits = ArrayListMultimap.create();
        for (Selectivity each : conditions) {
            Expr tree = TableExpressions.parse(each.condition(), dialect);
            if (each.equality() == null && tree.conjuncts().size() == 1) {
                List<String> literals = UsedTerms.in(tree).literals();
                References.columnNames(tree).forEach(name -> limits.putAll(name, literals));
            }
        }
        return limits;
    }
}
