package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of a table, or of any partition below it. Values are in the engine's text form; a column without one is NULL.
 */
public record GeneratedRow(Name table, Map<String, String> values) {
    /** The values in these columns, unless one is NULL. */
    public Optional<List<String>> key(List<String> columns) {
        List<String> key =
                columns.stream().map(values::get).filter(Objects::nonNull).toList();
        return key.size() == columns.size() ? Optional.of(key) : Optional.empty();
    }

    public GeneratedRow with(String column, @Nullable String value) {
        Map<String, String> changed = new HashMap<>(values);
        changed.compute(column, (name, old) -> value);
        return new GeneratedRow(table, changed);
    }
}
