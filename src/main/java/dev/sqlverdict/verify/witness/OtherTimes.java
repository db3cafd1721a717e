package dev.sqlverdict.verify.witness;

import com.google.common.collect.Streams;
import dev.sqlverdict.engine.SessionTime;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.temporal.IsoFields;
import java.time.temporal.TemporalAdjusters;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Chooses other moments and time zones in which a rewrite must hold. All moments lie after the sandbox's own, since a
 * rewrite may rightly assume that time does not run backwards.
 */
final class OtherTimes {
    private static final LocalTime EARLY = LocalTime.of(0, 30);
    private static final LocalTime LATE = LocalTime.of(23, 30);

    private OtherTimes() {}

    /** Returns month ends, year ends, a leap day and every day of the week, in the sandbox's time zone. */
    static Stream<SessionTime> days(SessionTime start) {
        LocalDate today = start.local().toLocalDate();
        List<LocalDateTime> moments = new ArrayList<>(List.of(
                next(today.plusMonths(1), day -> day.getDayOfMonth() == 17).atTime(LocalTime.NOON),
                next(today, day -> isOn(day, Month.MARCH, 31)).atTime(LATE),
                next(today, day -> isOn(day, Month.AUGUST, 1)).atTime(EARLY),
                next(today, day -> isOn(day, Month.DECEMBER, 31)).atTime(LATE),
                next(today, day -> isOn(day, Month.FEBRUARY, 29)).atTime(LocalTime.NOON),
                // A year after a leap day, and a day that belongs to the last week of the year before.
                next(
                                today,
                                day -> isOn(day, Month.FEBRUARY, 28)
                                        && day.minusYears(1).isLeapYear())
                        .atTime(LATE),
                next(today, day -> day.getDayOfYear() == 1 && day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR) > 1)
                        .atTime(EARLY)));
        for (DayOfWeek weekday : DayOfWeek.values()) {
            if (moments.stream().noneMatch(moment -> moment.getDayOfWeek() == weekday)) {
                moments.add(today.plusMonths(weekday.getValue())
                        .with(TemporalAdjusters.next(weekday))
                        .atTime(LocalTime.NOON));
            }
        }
        return moments.stream().map(moment -> at(moment, start));
    }

    /**
     * Returns, for the sandbox's zone and each other one, the next two days on which the clocks change. Another zone
     * without such days gets a moment on each side of midnight, so that its date differs from UTC's at one of them.
     */
    static Stream<SessionTime> zones(SessionTime start, List<String> others) {
        return Stream.concat(Stream.of(start.zone()), others.stream())
                .distinct()
                .flatMap(zone -> {
                    SessionTime there = new SessionTime(start.moment(), zone);
                    ZoneRules rules = there.zoneId().getRules();
                    List<LocalDate> days = Stream.iterate(
                                    rules.nextTransition(start.moment()),
                                    Objects::nonNull,
                                    change -> rules.nextTransition(change.getInstant()))
                            .limit(2)
                            .map(change -> change.getDateTimeAfter().toLocalDate())
                            .toList();
                    if (days.isEmpty() && !zone.equals(start.zone())) {
                        LocalDate later = there.local().toLocalDate().plusDays(2);
                        return Stream.of(at(later.atTime(EARLY), there), at(later.atTime(LATE), there));
                    }
                    return Streams.zip(
                            days.stream(),
                            Stream.of(LATE, LocalTime.of(4, 30)),
                            (day, time) -> at(day.atTime(time), there));
                });
    }

    private static LocalDate next(LocalDate today, Predicate<LocalDate> wanted) {
        return Stream.iterate(today.plusDays(1), day -> day.plusDays(1))
                .filter(wanted)
                .findFirst()
                .orElseThrow();
    }

    private static boolean isOn(LocalDate day, Month month, int dayOfMonth) {
        return day.getMonth() == month && day.getDayOfMonth() == dayOfMonth;
    }

    private static SessionTime at(LocalDateTime moment, SessionTime place) {
        return new SessionTime(moment.atZone(place.zoneId()).toInstant(), place.zone());
    }
}
