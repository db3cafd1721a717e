package dev.sqlverdict.generate;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.sqlverdict.catalog.DataType;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates dates and times around an expression's constants, above all at the ends of days, months and years. */
final class DateTimeValues {
    static final LocalDateTime ORIGIN = LocalDateTime.of(2024, 1, 1, 0, 0);

    private static final Pattern MOMENT = Pattern.compile(
            "(?:(\\d{4})[-/](\\d\\d?)(?:[-/](\\d\\d?))?)?[ T]?(?:(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?) ?(.*))?");
    private static final Pattern SPAN = Pattern.compile("(\\d{1,4}) ?([a-z]*)");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "sec", ChronoUnit.SECONDS,
            "min", ChronoUnit.MINUTES,
            "hou", ChronoUnit.HOURS,
            "wee", ChronoUnit.WEEKS,
            "mon", ChronoUnit.MONTHS,
            "yea", ChronoUnit.YEARS);
    private static final int MICROSECOND = 1000;

    private DateTimeValues() {}

    /** Parses a date or time and ignores its zone. A time alone falls on the day of {@link #ORIGIN}. */
    static Optional<LocalDateTime> parse(String text) {
        Matcher parts = MOMENT.matcher(text);
        if (text.isBlank() || !parts.matches()) {
            return Optional.empty();
        }
        try {
            LocalDate date = parts.group(1) == null
                    ? ORIGIN.toLocalDate()
                    : LocalDate.of(
                            Integer.parseInt(parts.group(1)),
                            Integer.parseInt(parts.group(2)),
                            parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3)));
            return Optional.of(
                    date.atTime(parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4))));
        } catch (DateTimeException noSuchDay) {
            return Optional.empty();
        }
    }

    static String text(DataType type, LocalDateTime moment) {
        String time = moment.format(DateTimeFormatter.ISO_LOCAL_TIME);
        return switch (type.family()) {
            case DATE -> moment.toLocalDate().toString();
            case TIME -> time;
            default -> moment.toLocalDate() + " " + time;
        };
    }

    static Stream<String> exact(DataType type, List<String> constants) {
        return around(type, constants, Stream::of);
    }

    /** Returns the ends of the moment's day, and then the ends of longer periods around it. */
    static Stream<String> surrounding(DataType type, LocalDateTime moment) {
        LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
        return Stream.of(
                        day,
                        day.plusDays(1).minusNanos(MICROSECOND),
                        day.plusDays(1),
                        day.minusNanos(MICROSECOND),
                        moment,
                        day.minusDays(6),
                        day.withDayOfMonth(1),
                        day.withDayOfMonth(1).minusNanos(MICROSECOND),
                        day.withDayOfYear(1),
                        day.minusYears(1))
                .map(each -> text(type, each));
    }

    static Stream<String> edges(DataType type) {
        return Stream.of(
                        ORIGIN.plusHours(12),
                        ORIGIN.plusDays(1).minusNanos(MICROSECOND),
                        ORIGIN.minusHours(2),
                        ORIGIN.plusDays(30),
                        ORIGIN.plusDays(59),
                        ORIGIN.plusYears(1))
                .map(moment -> text(type, moment));
    }

    static Stream<String> near(DataType type, ValueHint hint) {
        List<LocalDateTime> anchors = hint.leading().stream()
                .flatMap(constant -> parse(constant).stream())
                .toList();
        Stream<LocalDateTime> derived = Stream.concat(
                withParts(hint),
                (anchors.isEmpty() ? Stream.of(ORIGIN) : anchors.stream().limit(1))
                        .flatMap(anchor -> shifted(anchor, hint)));
        return Stream.concat(
                around(type, hint.leading(), DateTimeValues::neighbours),
                derived.flatMap(moment -> Stream.of(moment, moment.minusNanos(MICROSECOND), moment.plusDays(1)))
                        .map(moment -> text(type, moment)));
    }

    private static Stream<String> around(
            DataType type, List<String> constants, Function<LocalDateTime, Stream<LocalDateTime>> spread) {
        return constants.stream()
                .flatMap(constant -> parse(constant).stream()
                        .flatMap(spread)
                        .map(moment -> text(type, moment) + zone(type, constant)));
    }

    private static String zone(DataType type, String constant) {
        Matcher parts = MOMENT.matcher(constant);
        return type.family() == DataType.Family.TIMESTAMP_WITH_ZONE && parts.matches()
                ? (" " + Strings.nullToEmpty(parts.group(5))).stripTrailing()
                : "";
    }

    private static Stream<LocalDateTime> neighbours(LocalDateTime moment) {
        LocalDateTime day = moment.truncatedTo(ChronoUnit.DAYS);
        Stream<LocalDateTime> ends = Stream.of(
                        moment,
                        day.plusDays(1),
                        day.withDayOfMonth(1).plusMonths(1),
                        day.withDayOfYear(1).plusYears(1))
                .flatMap(end -> Stream.of(end, end.minusNanos(MICROSECOND)));
        return Stream.concat(
                ends,
                Stream.of(
                        moment.plusNanos(500_000 * MICROSECOND),
                        moment.plusHours(12),
                        moment.minusDays(1),
                        moment.minusDays(2),
                        moment.plusDays(2),
                        moment.plusDays(6),
                        moment.minusYears(1)));
    }

    /** Moments with the hint's numbers as their year, month, day or hour. */
    private static Stream<LocalDateTime> withParts(ValueHint hint) {
        if (!hint.uses("extract", "date_part", "to_char")) {
            return Stream.empty();
        }
        return hint.counts(9998).stream()
                .flatMap(number -> number >= 1000
                        ? IntStream.rangeClosed(0, 12).mapToObj(ORIGIN.withYear(number)::plusMonths)
                        : Stream.of(
                                ORIGIN.plusMonths(number - 1L),
                                ORIGIN.plusDays(number - 1L),
                                ORIGIN.plusHours(number)));
    }

    /** The anchor moved both ways by each constant that could be an interval, a number of days or an age in years. */
    private static Stream<LocalDateTime> shifted(LocalDateTime anchor, ValueHint hint) {
        return hint.leading().stream()
                .map(constant -> SPAN.matcher(Ascii.toLowerCase(constant)))
                .filter(span -> span.matches() && hint.uses("+", "-", "age"))
                .flatMap(span -> {
                    ChronoUnit unit = UNITS.getOrDefault(
                            Ascii.truncate(span.group(2), 3, ""),
                            span.group(2).isEmpty() && hint.uses("year") ? ChronoUnit.YEARS : ChronoUnit.DAYS);
                    long amount = Long.parseLong(span.group(1));
                    return Stream.of(anchor.plus(amount, unit), anchor.minus(amount, unit));
                })
                .filter(moment -> moment.getYear() > 1 && moment.getYear() < 9999);
    }
}
