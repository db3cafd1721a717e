package dev.sqlverdict.sqlite.scratch;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sqlite.catalog.Affinity;
import java.util.List;
import java.util.Objects;

/** Makes values that a SQLite column accepts despite its type, and texts that a collation may treat as equal. */
final class MistypedValues {
    private MistypedValues() {}

    /** Stays close to the value, so that the row still meets its other conditions. A STRICT table rejects most. */
    static List<String> of(Column column, String value) {
        String quoted = Quoting.literal(value);
        return switch (column.type().family()) {
            case INTEGER ->
                List.of(
                        value + ".5",
                        (Objects.requireNonNullElse(Longs.tryParse(value), 1L) - 1) + ".5",
                        quoted,
                        Quoting.literal(value + "x"),
                        "''");
            case DECIMAL, FLOAT -> List.of(quoted, Quoting.literal(value + "x"), "''");
            case BOOLEAN -> List.of("2", "'true'", "''");
            case DATE -> List.of(value + " 12:00:00", value + "T00:00:00", value + "x", "2460000");
            case TIMESTAMP ->
                List.of(
                        value.replace(' ', 'T'),
                        Ascii.truncate(value, 10, ""),
                        value + "-13:00",
                        value + "+13:00",
                        value + "x",
                        "2460000");
            case TEXT ->
                List.of(
                        Ascii.toUpperCase(value),
                        Ascii.toLowerCase(value),
                        value + " ",
                        "0" + value,
                        value + ".0",
                        Affinity.NUMBER_MARK + value);
            default -> List.of();
        };
    }
}
