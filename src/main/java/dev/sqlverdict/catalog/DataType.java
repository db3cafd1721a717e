package dev.sqlverdict.catalog;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column's or parameter's type. A domain has the family, base and limits of the type under it.
 *
 * @param sql as a cast would spell it, with its modifiers
 * @param base the engine's own name for the type under any domain, without modifiers, such as {@code int8}
 * @param length the most characters, bits or digits, where limited
 * @param scale the digits after the point, where fixed
 * @param labels an enum's values, in order
 * @param checks a domain's CHECK expressions, over {@code VALUE}
 * @param element what an array or range holds
 */
public record DataType(
        String sql,
        String base,
        Family family,
        @Nullable Integer length,
        @Nullable Integer scale,
        List<String> labels,
        List<String> checks,
        @Nullable DataType element) {
    public enum Family {
        BOOLEAN,
        INTEGER,
        DECIMAL,
        FLOAT,
        TEXT,
        BYTES,
        UUID,
        DATE,
        TIME,
        TIMESTAMP,
        TIMESTAMP_WITH_ZONE,
        INTERVAL,
        JSON,
        ENUM,
        ARRAY,
        RANGE,
        OTHER;

        public boolean isNumber() {
            return this == INTEGER || this == DECIMAL || this == FLOAT;
        }
    }
}
