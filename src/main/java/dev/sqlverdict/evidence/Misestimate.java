package dev.sqlverdict.evidence;

import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import java.util.List;

/**
 * A row count that the planner got far wrong for one table.
 *
 * @param operands the columns and expressions, as SQL, that were filtered or grouped by; none for the table's size
 * @param grouping whether groups were counted, and not rows that pass
 */
public record Misestimate(Table table, List<String> operands, boolean grouping, double estimated, double actual) {
    /** How many times too high or too low the estimate is. */
    public double factor() {
        return Math.max(estimated, actual) / Math.max(1, Math.min(estimated, actual));
    }

    /** Whether ordinary statistics, which describe each column alone, should have been enough. */
    public boolean concernsOneColumn() {
        return operands.size() <= 1
                && operands.stream()
                        .allMatch(operand ->
                                IndexDefinition.Key.ascending(operand).column().isPresent());
    }
}
