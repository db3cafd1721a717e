package dev.sqlverdict.generate.bulk;

import static java.math.RoundingMode.CEILING;
import static java.math.RoundingMode.FLOOR;
import static java.math.RoundingMode.HALF_UP;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMultiset;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rounds a source's numbers and moments, so that they tell where values lie and not what they are. */
final class Coarsening {
    private static final int MIN_ROWS_BETWEEN_BOUNDS = 10;
    /** With fewer, one stray value could pass for the column's spread. */
    private static final int MIN_BOUNDS_FOR_SPREAD = 20;
    /** Bounds move by a fifth of the way to their neighbours at most, so that estimates stay close. */
    private static final BigDecimal FIFTH = new BigDecimal("0.2");

    private Coarsening() {}

    /** Gives the range for each common value of a column; none for a value that is no number or moment. */
    static Function<String, List<String>> around(DataType type, ColumnStatistics column) {
        int spread = spreadScale(Axis.numbers(type, column.bounds()));
        // A range of about a day would give away a date that is stored as a timestamp.
        boolean days = column.common().stream()
                .filter(each -> Axis.number(type, each.value()).isPresent())
                .allMatch(each -> each.value().contains(" 00:00:00"));
        return value -> Axis.number(type, value).stream()
                .flatMap(number -> {
                    int scale =
                            switch (type.family()) {
                                case DATE -> Math.min(-1, spread);
                                case TIME -> -3;
                                case TIMESTAMP, TIMESTAMP_WITH_ZONE -> Math.min(days ? -6 : -5, spread);
                                default -> 1 - magnitude(number);
                            };
                    BigDecimal from = number.setScale(Math.min(scale, withoutLastDigit(number)), FLOOR);
                    return Stream.of(from, from.add(from.ulp()));
                })
                .map(number -> Axis.text(type, number))
                .toList();
    }

    static List<String> bounds(DataType type, List<String> bounds, long rows) {
        List<BigDecimal> all = Axis.numbers(type, bounds);
        int last = (int) Math.min(all.size() - 1, Math.max(1, rows / MIN_ROWS_BETWEEN_BOUNDS));
        if (last < 1) {
            return List.of();
        }
        IntFunction<BigDecimal> bound = index -> all.get(index * (all.size() - 1) / last);
        List<BigDecimal> rounded = IntStream.rangeClosed(0, last)
                .mapToObj(index -> {
                    BigDecimal number = bound.apply(index);
                    int from = Math.max(0, index - 1);
                    int to = Math.min(last, index + 1);
                    BigDecimal below = bound.apply(from + 1).subtract(bound.apply(from));
                    BigDecimal above = bound.apply(to).subtract(bound.apply(to - 1));
                    int scale = -magnitude(below.min(above).multiply(FIFTH));
                    boolean small = number.stripTrailingZeros().precision() <= 2;
                    return number.setScale(
                            small ? scale : Math.min(scale, withoutLastDigit(number)),
                            index == 0 ? FLOOR : index == last ? CEILING : HALF_UP);
                })
                .toList();
        return apart(rounded).sorted().map(number -> Axis.text(type, number)).toList();
    }

    /** Bounds that were rounded to the same number share the room around it, or that number would seem common. */
    private static Stream<BigDecimal> apart(List<BigDecimal> rounded) {
        return ImmutableMultiset.copyOf(rounded).entrySet().stream().flatMap(alike -> {
            BigDecimal number = requireNonNull(alike.getElement());
            int count = alike.getCount();
            // The ends stay where they are.
            double lowest = rounded.indexOf(number) == 0
                    ? 0
                    : (count - 1) / (rounded.lastIndexOf(number) == rounded.size() - 1 ? 1.0 : 2.0);
            return IntStream.range(0, count)
                    .mapToObj(place ->
                            BigDecimal.valueOf((place - lowest) / count).setScale(2, HALF_UP))
                    .map(offset -> number.add(offset.multiply(number.ulp())).stripTrailingZeros());
        });
    }

    /** Rounds by up to a fiftieth of the middle half of the values, which is one group of a usual histogram. */
    private static int spreadScale(List<BigDecimal> bounds) {
        int count = bounds.size();
        return count < MIN_BOUNDS_FOR_SPREAD
                ? 0
                : -magnitude(bounds.get(count * 3 / 4)
                        .subtract(bounds.get(count / 4))
                        .multiply(new BigDecimal("0.02")));
    }

    /** A number of one digit keeps it. */
    private static int withoutLastDigit(BigDecimal number) {
        BigDecimal digits = number.stripTrailingZeros();
        return digits.precision() == 1 ? digits.scale() : digits.scale() - 1;
    }

    /** The power of ten of the first digit. */
    private static int magnitude(BigDecimal number) {
        return number.signum() == 0 ? 0 : number.precision() - number.scale() - 1;
    }
}
