package dev.sqlverdict.generate.bulk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsCoarsenerTest {
    private static final Instant NOW = Instant.parse("2026-05-05T12:00:00Z");
    private static final DataType BIGINT = type("int8", DataType.Family.INTEGER);
    private static final DataType DATE = type("date", DataType.Family.DATE);
    private static final DataType TIMESTAMP = type("timestamp", DataType.Family.TIMESTAMP);

    @Property(tries = 300, seed = "1")
    void aCommonNumbersStandInHasItsSignAndIsNeverItself(
            @ForAll int digits, @ForAll @IntRange(min = -4, max = 6) int scale) {
        Assume.that(digits != 0);
        BigDecimal number = BigDecimal.valueOf(digits, scale);
        DataType decimal = type("numeric", DataType.Family.DECIMAL);

        List<BigDecimal> range = ValueAxis.numbers(decimal, beside(decimal, number.toPlainString()));

        assertThat(Range.closed(range.get(0), range.get(1)).contains(number)).isFalse();
        assertThat(range.get(0).signum()).isEqualTo(number.signum());
    }

    @ParameterizedTest
    @CsvSource({"2001-09-17 13:37:42, 99900", "2001-09-17 00:00:00, 777600"})
    void aCommonMomentsRangeIsOverADayAndHidesAWholeDate(String value, long seconds) {
        List<BigDecimal> range = ValueAxis.numbers(TIMESTAMP, beside(TIMESTAMP, value));

        assertThat(range.get(1).subtract(range.get(0)).longValue()).isEqualTo(seconds);
        assertThat(Range.closed(range.get(0), range.get(1))
                        .contains(ValueAxis.number(TIMESTAMP, value).orElseThrow()))
                .isFalse();
    }

    @Test
    void narrowRangesOfLongNumbersCannotBeToldApart() {
        assertThat(bounds(BIGINT, every(731_942_000, 500), List.of()))
                .isEqualTo(bounds(BIGINT, every(750_000_001, 3), List.of()));
    }

    @Test
    void idsThatCountTheRowsTellOnlyThatCount() {
        assertThat(bounds(BIGINT, every(17, 500), List.of()))
                .isEqualTo(bounds(BIGINT, every(2, 499), List.of()))
                .startsWith("1")
                .endsWith("50000");
    }

    @Property(tries = 100, seed = "1")
    void aLoneExtremeLiesOutsideTheBounds(@ForAll @IntRange(min = 40, max = 40_000) int distance) {
        long first = LocalDate.of(2020, 1, 1).toEpochDay();
        List<Long> days = new ArrayList<>(every(first, 7));
        days.set(0, first - distance);
        List<Long> amounts = new ArrayList<>(every(30_000, 100));
        amounts.set(100, 50_000L + distance);

        List<String> dates =
                Lists.transform(days, day -> LocalDate.ofEpochDay(day).toString());
        assertThat(bounds(DATE, dates, List.of()).get(0)).isGreaterThan(dates.get(0));
        assertThat(Long.valueOf(bounds(BIGINT, amounts, List.of()).get(100))).isLessThan(amounts.get(100));
    }

    @Test
    void aColumnThatRunsUpToTodayStillDoes() {
        List<LocalDate> days = Lists.transform(every(-2500, 25), LocalDate.ofInstant(NOW, ZoneOffset.UTC)::plusDays);

        assertThat(bounds(DATE, days, List.of())).endsWith("2026-05-05");
    }

    @Property(tries = 100, seed = "1")
    void aConstantKeepsItsPlaceInTheHistogram(@ForAll @IntRange(min = 1000, max = 49_000) int offset) {
        long constant = 731_942_000L + offset;

        List<Long> coarse = Lists.transform(
                bounds(BIGINT, every(731_942_000, 500), List.of(String.valueOf(constant))), Long::valueOf);

        int below = (int) coarse.stream().filter(bound -> bound <= constant).count() - 1;
        double place = below + (double) (constant - coarse.get(below)) / (coarse.get(below + 1) - coarse.get(below));
        assertThat(place).isCloseTo(offset / 500.0, within(0.1));
    }

    private static List<Long> every(long first, long step) {
        return LongStream.rangeClosed(0, 100)
                .mapToObj(index -> first + index * step)
                .toList();
    }

    private static List<String> bounds(DataType type, List<?> real, List<String> limits) {
        ColumnStatistics column =
                new ColumnStatistics(0, 50_000, 8, 0, List.of(), Lists.transform(real, Object::toString));
        return new StatisticsCoarsener(type, column, limits, NOW).bounds(50_000);
    }

    private static List<String> beside(DataType type, String value) {
        ColumnStatistics column =
                new ColumnStatistics(0, 1, 8, 0, List.of(new ColumnStatistics.CommonValue(value, 1)), List.of());
        return new StatisticsCoarsener(type, column, List.of(), NOW).beside(value);
    }

    private static DataType type(String name, DataType.Family family) {
        return new DataType(name, name, family, null, null, List.of(), List.of(), null);
    }
}
