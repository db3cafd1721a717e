package dev.sqlverdict.generate.bulk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.catalog.ColumnStatistics;
import dev.sqlverdict.catalog.DataType;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CoarseningTest {
    private static final DataType TIMESTAMP =
            new DataType("timestamp", "timestamp", DataType.Family.TIMESTAMP, null, null, List.of(), List.of(), null);

    @ParameterizedTest
    @CsvSource({
        "2001-09-17 13:37:42, 101, 131, 10000000",
        "2001-09-17 13:37:42, 101, 1, 100000",
        "2001-09-17 13:37:42, 2, 1000000, 100000",
        "2001-09-17 00:00:00, 0, 0, 1000000"
    })
    void aCommonMomentsRangeGrowsWithItsColumnsSpreadAndHidesAWholeDay(
            String value, int bounds, long daysApart, long seconds) {
        ColumnStatistics column = new ColumnStatistics(
                0,
                1000,
                8,
                0,
                List.of(new ColumnStatistics.CommonValue(value, 0.3)),
                IntStream.range(0, bounds)
                        .mapToObj(index -> LocalDateTime.of(1990, 1, 1, 0, 0)
                                .plusDays(index * daysApart)
                                .toString())
                        .toList());

        List<BigDecimal> ends =
                Axis.numbers(TIMESTAMP, Coarsening.around(TIMESTAMP, column).apply(value));

        assertThat(ends.get(1).subtract(ends.get(0)).longValue()).isEqualTo(seconds);
        assertThat(Axis.number(TIMESTAMP, value).orElseThrow()).isStrictlyBetween(ends.get(0), ends.get(1));
    }
}
