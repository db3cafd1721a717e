package dev.sqlverdict.generate;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evaluates SQL expressions in a database. */
@FunctionalInterface
public interface ExpressionCalculator {
    /** The rows of a query that reads no table, as text; empty if it raises an error. */
    Optional<List<List<@Nullable String>>> rows(String query);

    /** The value of an expression; empty if it is NULL or raises an error. */
    default Optional<String> value(String expression) {
        return rows("SELECT " + expression)
                .flatMap(rows -> rows.stream().findFirst())
                .map(row -> row.get(0));
    }
}
