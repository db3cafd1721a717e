package dev.sqlverdict.generate;

import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates numbers at and around an expression's constants. */
public final class NumberValues {
    private static final int MAX_DIGITS = 40;
    private static final BigDecimal TWO = BigDecimal.valueOf(2);
    private static final BigDecimal HALF = new BigDecimal("0.5");

    private NumberValues() {}

    public static Optional<BigDecimal> parse(String text) {
        try {
            return Optional.of(new BigDecimal(text))
                    .filter(number -> Math.abs(number.scale()) < MAX_DIGITS && number.precision() < MAX_DIGITS);
        } catch (NumberFormatException notANumber) {
            return Optional.empty();
        }
    }

    /** Formats a number canonically, so that equal numbers give equal texts. */
    static String text(BigDecimal number) {
        return number.stripTrailingZeros().toPlainString();
    }

    static Stream<String> exact(DataType type, List<String> constants) {
        return constants.stream().flatMap(each -> parse(each).stream()).map(number -> rounded(type, number));
    }

    /** Fractions are mostly powers of two, which floats hold and add up exactly. */
    static Stream<String> edges(DataType type) {
        return exact(type, List.of("0", "-1", "0.5", "2.5", "-2.5", "1.125", "10", "100", "0.015625"));
    }

    static Stream<String> near(DataType type, ValueHint hint) {
        BigDecimal step = step(type);
        List<BigDecimal> centres = new ArrayList<>(hint.numbers());
        if (hint.uses("+", "-", "*", "/", "%") && centres.size() <= 3) {
            centres.addAll(solutions(hint.numbers()));
        }
        Stream<BigDecimal> close =
                centres.stream().flatMap(centre -> Stream.of(centre, centre.subtract(step), centre.add(step)));
        Stream<BigDecimal> farther = hint.numbers().stream()
                .flatMap(number -> Stream.of(
                        number.add(HALF),
                        number.subtract(HALF),
                        number.add(TWO),
                        number.subtract(TWO),
                        number.multiply(HALF),
                        number.multiply(TWO),
                        number.negate(),
                        number.add(step).negate()));
        Stream<BigDecimal> matching =
                TextValues.near(hint).filter(text -> hint.uses("like", "~~")).flatMap(text -> parse(text).stream());
        return Streams.concat(close, farther, matching).map(number -> rounded(type, number));
    }

    /** The least distance between two of the type's values that is worth trying. */
    public static BigDecimal step(DataType type) {
        return BigDecimal.ONE.movePointLeft(scale(type));
    }

    /** Splits the total into {@code count} nearly equal values, as exactly as the type's scale allows. */
    public static List<String> shares(DataType type, BigDecimal total, int count) {
        BigDecimal parts = BigDecimal.valueOf(count);
        BigDecimal share = total.divide(parts, scale(type), RoundingMode.FLOOR);
        int larger = total.subtract(share.multiply(parts))
                .movePointRight(scale(type))
                .intValue();
        return IntStream.range(0, count)
                .mapToObj(index -> text(index < larger ? share.add(step(type)) : share))
                .toList();
    }

    /** Solves {@code x op a = b} for each arithmetic operator and each pair of the constants. */
    private static List<BigDecimal> solutions(List<BigDecimal> numbers) {
        List<BigDecimal> solutions = new ArrayList<>();
        for (BigDecimal result : numbers) {
            for (BigDecimal operand : numbers) {
                if (result.compareTo(operand) != 0 && operand.signum() != 0) {
                    solutions.addAll(List.of(
                            result.subtract(operand),
                            result.add(operand),
                            result.multiply(operand),
                            result.divide(operand, MathContext.DECIMAL64)));
                }
            }
        }
        return solutions;
    }

    private static String rounded(DataType type, BigDecimal number) {
        boolean fixed = type.family() == DataType.Family.INTEGER || type.scale() != null;
        return text(number.setScale(fixed ? scale(type) : 10, RoundingMode.HALF_UP));
    }

    private static int scale(DataType type) {
        return type.family() == DataType.Family.INTEGER ? 0 : Objects.requireNonNullElse(type.scale(), 3);
    }
}
