package dev.sqlverdict.engine;

import dev.sqlverdict.proposal.Change;
import java.util.List;
import java.util.Map;

/**
 * One execution of a statement.
 *
 * @param values each placeholder's value, as a SQL constant
 * @param settings in force for this call alone
 */
public record Call(String sql, Map<String, String> values, List<Change.Setting> settings) {
    public static Call of(String sql) {
        return new Call(sql, Map.of(), List.of());
    }

    public Call withSql(String other) {
        return new Call(other, values, settings);
    }
}
