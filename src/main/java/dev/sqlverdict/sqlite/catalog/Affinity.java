package dev.sqlverdict.sqlite.catalog;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.sql.Quoting;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Derives a column's type from its declaration and its values. The type's base names the affinity, which decides how
 * values compare. Its family says what the values usually look like, which SQLite does not enforce.
 */
public final class Affinity {
    /** A prefix that marks a generated value as a number, whatever its column's family. */
    public static final String NUMBER_MARK = "\0";

    /** The base of a column that converts no value. */
    private static final String NO_AFFINITY = "any";

    private static final Map<Family, Pattern> TEXT_FORMATS = ImmutableMap.of(
            Family.DATE, Pattern.compile("\\d{4}-\\d\\d-\\d\\d"),
            Family.TIMESTAMP, Pattern.compile("\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d(\\.\\d+)?"),
            Family.JSON, Pattern.compile("\\{\\s*\".*}", Pattern.DOTALL));

    /** The words in a declaration with NUMERIC affinity that tell its family. The first match counts. */
    private static final Map<String, Family> NUMERIC_FAMILIES = ImmutableMap.of(
            "BOOL", Family.BOOLEAN,
            "TIMESTAMP DATETIME", Family.TIMESTAMP,
            "DATE", Family.DATE,
            "JSON", Family.JSON,
            "NUM DEC MONEY", Family.DECIMAL);

    private Affinity() {}

    /** Returns the type for a declaration, by SQLite's rules of affinity in their order. */
    public static DataType declared(String declaration) {
        String name = Ascii.toUpperCase(declaration);
        Predicate<String> has = words -> Splitter.on(' ').splitToStream(words).anyMatch(name::contains);
        if (has.test("INT")) {
            return type("int8", Family.INTEGER);
        } else if (has.test("CHAR CLOB TEXT")) {
            return type("text", Family.TEXT);
        } else if (has.test("BLOB") || name.isEmpty() || name.equals("ANY")) {
            return type(NO_AFFINITY, has.test("BLOB") ? Family.BYTES : Family.TEXT);
        } else if (has.test("REAL FLOA DOUB")) {
            return type("float8", Family.FLOAT);
        }
        return type(
                "numeric",
                NUMERIC_FAMILIES.entrySet().stream()
                        .filter(entry -> has.test(entry.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(Family.TEXT));
    }

    /** Returns the declared type with the family that these non-null values really have. */
    static DataType refinedBy(DataType declared, List<Object> values) {
        if (values.isEmpty()
                || (declared.family() == Family.BOOLEAN && Set.of(0, 1).containsAll(values))) {
            return declared;
        } else if (values.stream().anyMatch(byte[].class::isInstance)) {
            return withFamily(declared, Family.BYTES);
        } else if (values.stream().allMatch(Number.class::isInstance)) {
            return withFamily(
                    declared, values.stream().noneMatch(Double.class::isInstance) ? Family.INTEGER : Family.FLOAT);
        }
        return withFamily(
                declared,
                TEXT_FORMATS.entrySet().stream()
                        .filter(format -> values.stream()
                                .map(Object::toString)
                                .allMatch(format.getValue().asMatchPredicate()))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(Family.TEXT));
    }

    /** Returns a placeholder's type, which has a family and no affinity. */
    public static DataType ofPlaceholder(String family) {
        return type(NO_AFFINITY, Family.valueOf(family));
    }

    public static DataType withFamily(DataType type, Family family) {
        return type(type.base(), family);
    }

    /** Writes a generated value as a SQL constant. A value that is already quoted stays as it is. */
    public static String constant(DataType type, @Nullable String value) {
        if (value == null) {
            return "NULL";
        } else if (value.startsWith(NUMBER_MARK)) {
            return Quoting.number(value.substring(NUMBER_MARK.length()));
        } else if (isQuoted(value)) {
            return value;
        }
        return switch (type.family()) {
            case BOOLEAN ->
                Map.of("true", "1", "t", "1", "false", "0", "f", "0").getOrDefault(value, Quoting.literal(value));
            case INTEGER, DECIMAL, FLOAT -> Quoting.number(value);
            case BYTES -> value.startsWith("\\x") ? "x" + Quoting.literal(value.substring(2)) : Quoting.literal(value);
            default -> Quoting.literal(value);
        };
    }

    private static boolean isQuoted(String value) {
        return value.length() > 1
                && Quoting.literal(value.substring(1, value.length() - 1).replace("''", "'"))
                        .equals(value);
    }

    private static DataType type(String base, Family family) {
        String cast =
                switch (family) {
                    case BOOLEAN, INTEGER -> "INTEGER";
                    case DECIMAL -> "NUMERIC";
                    case FLOAT -> "REAL";
                    case BYTES -> "BLOB";
                    default -> "TEXT";
                };
        return new DataType(cast, base, family, null, null, List.of(), List.of(), null);
    }
}
