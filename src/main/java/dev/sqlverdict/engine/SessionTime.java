package dev.sqlverdict.engine;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/**
 * What a session's clock shows, and the time zone in which it reads and writes times.
 *
 * @param zone as the engine names it
 */
public record SessionTime(Instant moment, String zone) {
    /** UTC for a zone that only the engine knows. */
    public ZoneId zoneId() {
        return ZoneId.getAvailableZoneIds().contains(zone) ? ZoneId.of(zone) : ZoneOffset.UTC;
    }

    public ZonedDateTime local() {
        return moment.atZone(zoneId());
    }
}
