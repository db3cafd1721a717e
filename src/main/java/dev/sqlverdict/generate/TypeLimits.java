package dev.sqlverdict.generate;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.parse.TypeModifiers;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Lists the values at which a type, or a narrower one that a statement casts to, overflows or loses detail. */
public final class TypeLimits {
    private static final int MAX_LENGTH = 100_000;
    private static final int MAX_DIGITS = 30;

    /** The first whole number that a four-byte float cannot hold. */
    private static final long PAST_REAL = (1L << 24) + 1;

    private static final List<Long> WHOLE = List.of(
            (long) Integer.MAX_VALUE,
            (long) Integer.MIN_VALUE,
            1L << 31,
            Long.MAX_VALUE,
            Long.MIN_VALUE,
            (long) Short.MAX_VALUE,
            (long) Short.MIN_VALUE,
            PAST_REAL,
            (1L << 53) + 1);

    private final List<Integer> lengths;
    private final List<Integer> scales;

    /** Reads the lengths and scales that the statements name, as in {@code varchar(40)}. */
    public TypeLimits(List<Node> statements) {
        lengths = sizes(
                modifiers(statements, "varchar", "varying", "char", "character", "bpchar")
                        .map(length -> length.get(0)),
                MAX_LENGTH);
        scales = sizes(
                modifiers(statements, "numeric", "decimal", "dec").map(digits -> Iterables.get(digits, 1, "0")),
                MAX_DIGITS);
    }

    /** Returns limits to replace the value with. Where possible they resemble it, so as to pass the same filters. */
    public List<String> of(DataType type, String value) {
        Stream<String> limits =
                switch (type.family()) {
                    case INTEGER -> WHOLE.stream().map(String::valueOf);
                    case DECIMAL ->
                        Streams.concat(
                                widest(type), finer(value), WHOLE.stream().map(String::valueOf));
                    // Larger floats would swallow the other rows' values in a sum, depending on its order.
                    case FLOAT -> Stream.concat(finer(value), Stream.of(String.valueOf(PAST_REAL)));
                    case TEXT -> lengths.stream().map(length -> Strings.padEnd(value, length + 1, 'a'));
                    case ARRAY -> {
                        String plain = PlainValues.nth(PlainValues.element(type), 1);
                        yield of(PlainValues.element(type), plain).stream()
                                .map(limit -> PlainValues.array(List.of(limit, plain)));
                    }
                    default -> Stream.empty();
                };
        return limits.filter(limit -> PlainValues.fits(type, limit)).distinct().toList();
    }

    /** Returns the type's NaN and infinities. */
    public static List<String> nonFinite(DataType type) {
        return switch (type.family()) {
            case DECIMAL -> List.of("NaN");
            case FLOAT -> List.of("NaN", "Infinity", "-Infinity");
            case DATE, TIMESTAMP, TIMESTAMP_WITH_ZONE -> List.of("infinity", "-infinity");
            default -> List.of();
        };
    }

    public static boolean isFinite(String number) {
        return !number.equals("NaN") && !number.endsWith("Infinity");
    }

    private static Stream<String> widest(DataType type) {
        return Stream.ofNullable(type.length())
                .map(digits -> BigDecimal.TEN.pow(digits).subtract(BigDecimal.ONE))
                .map(nines -> NumberValues.text(nines.movePointLeft(requireNonNullElse(type.scale(), 0))));
    }

    private Stream<String> finer(String value) {
        BigDecimal number = NumberValues.parse(value).orElse(BigDecimal.ONE);
        return scales.stream().map(scale -> NumberValues.text(number.add(BigDecimal.ONE.movePointLeft(scale + 1))));
    }

    private static Stream<List<String>> modifiers(List<Node> statements, String... types) {
        return statements.stream().flatMap(statement -> TypeModifiers.in(statement, types));
    }

    private static List<Integer> sizes(Stream<String> numbers, int max) {
        return numbers.map(Ints::tryParse)
                .filter(Objects::nonNull)
                .filter(size -> size <= max)
                .distinct()
                .toList();
    }
}
