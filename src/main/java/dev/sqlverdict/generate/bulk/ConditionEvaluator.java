package dev.sqlverdict.generate.bulk;

import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.generate.ExpressionCalculator;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evaluates conditions in a database, so that no SQL is interpreted here. */
public interface ConditionEvaluator extends ExpressionCalculator {
    /** The rows, made of these columns' values, for which the condition is true; empty if any raises an error. */
    Optional<Set<List<@Nullable String>>> passing(
            String condition, List<Column> columns, Collection<List<@Nullable String>> rows);
}
