package dev.sqlverdict.postgres.parameter;

import com.google.common.collect.Iterables;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** Plain values for the placeholders that meet no column, such as an operand of arithmetic or the result of a CASE. */
final class StandIns {
    private final Map<String, DataType> types;
    private final Map<String, String> values = new HashMap<>();

    StandIns(String sql, Map<String, DataType> types) {
        this.types = types;
        types.forEach((placeholder, type) -> of(type).ifPresent(value -> values.put(placeholder, value)));
        for (Phrase level : Phrase.of(sql).levels()) {
            for (int index = 0; index < level.size(); index++) {
                Token token = level.token(index);
                if (token.is("else")) {
                    zero(level.token(index + 1));
                } else if (token.isAny("coalesce", "nullif")) {
                    level.inner(index + 1).split(",").stream().skip(1).forEach(other -> zero(other.token(0)));
                }
            }
        }
    }

    /** Unquoted, by placeholder. */
    Map<String, String> values() {
        return values;
    }

    Family family(String placeholder) {
        DataType type = types.get(placeholder);
        return type == null ? Family.OTHER : type.family();
    }

    /** As SQL to put in place of a marker, which is text. */
    String constant(String placeholder) {
        return Quoting.literal(values.get(placeholder)) + "::text";
    }

    void set(String placeholder, String value) {
        values.put(placeholder, value);
    }

    /** Makes it a value that something can stay below. */
    void raise(String placeholder) {
        switch (family(placeholder)) {
            case INTEGER -> set(placeholder, "3");
            case DECIMAL, FLOAT -> set(placeholder, "1000");
            case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> set(placeholder, "2100-01-01");
            default -> {}
        }
    }

    private void zero(Token token) {
        values.replace(token.text(), "1", "0");
    }

    private static Optional<String> of(DataType type) {
        return Optional.ofNullable(
                switch (type.family()) {
                    case INTEGER, DECIMAL, FLOAT, TEXT, BYTES -> "1";
                    case BOOLEAN -> "true";
                    case UUID -> "00000000-0000-0000-0000-000000000001";
                    case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> "2000-01-01";
                    case TIME -> "12:00";
                    case INTERVAL -> "1 day";
                    case JSON, ARRAY -> "{}";
                    case ENUM -> Iterables.getFirst(type.labels(), null);
                    case RANGE -> "(,)";
                    case OTHER -> type.base().equals("tsquery") ? "1" : null;
                });
    }
}
