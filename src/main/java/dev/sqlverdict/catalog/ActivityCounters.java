package dev.sqlverdict.catalog;

import dev.sqlverdict.sql.Name;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The source's own counters. A partitioned table or index has the sums of its parts.
 *
 * @param since when the counters were last reset, or cleared by a crash or an upgrade, if ever
 * @param replica whether they are a read replica's, which sees neither the writes nor the primary's reads
 * @param standbys whether the source has standbys, whose reads it does not count
 * @param readAt when they were read; unknown in an early snapshot
 */
public record ActivityCounters(
        Map<Name, OfTable> tables,
        Map<Name, OfIndex> indexes,
        @Nullable Instant since,
        boolean replica,
        boolean standbys,
        @Nullable Instant readAt) {
    /** Counters that are younger may have missed a weekly job. */
    private static final Duration MIN_PERIOD = Duration.ofDays(7);

    public static final ActivityCounters UNKNOWN = new ActivityCounters(Map.of(), Map.of(), null, false);

    /** The scans of an index whose engine does not count them. */
    public static final long UNCOUNTED = -1;

    public ActivityCounters(
            Map<Name, OfTable> tables, Map<Name, OfIndex> indexes, @Nullable Instant since, boolean replica) {
        this(tables, indexes, since, replica, false, null);
    }

    /** Why the counters do not show that the index is idle; empty if they do. */
    public Optional<Use> possibleUse(Index index) {
        OfIndex counted = indexes.get(index.name());
        OfTable table = tables.get(index.definition().table());
        if (counted != null && counted.scans() > 0) {
            return Optional.of(Use.SCANNED);
        } else if (replica) {
            return Optional.of(Use.PRIMARY_UNSEEN);
        } else if (counted == null || table == null || counted.scans() == UNCOUNTED) {
            return Optional.of(Use.NOT_COUNTED);
        } else if (standbys) {
            return Optional.of(Use.STANDBYS_UNSEEN);
        }
        // Counters that have seen no use of the table show nothing, whatever their date.
        boolean blank = table.inserted() + table.updated() + table.deleted() + table.indexScans() == 0;
        boolean young = since != null && since.plus(MIN_PERIOD).isAfter(readAt == null ? Instant.now() : readAt);
        return blank || young ? Optional.of(Use.JUST_RESET) : Optional.empty();
    }

    /** Zero also where they are not counted. */
    public long scans(Index index) {
        OfIndex counted = indexes.get(index.name());
        return counted == null ? 0 : Math.max(0, counted.scans());
    }

    /** A reason to think that something uses an index. */
    public enum Use {
        SCANNED("the source's counters show that it is in use"),
        PRIMARY_UNSEEN("a replica's counters cannot show that the primary does not use it"),
        STANDBYS_UNSEEN("the source's counters cannot show that its standbys do not use it"),
        NOT_COUNTED("there are no counters that could show that nothing else uses it"),
        JUST_RESET("the source's counters were reset too recently to show that nothing else uses it");

        private final String words;

        Use(String words) {
            this.words = words;
        }

        public String words() {
            return words;
        }
    }

    public record OfTable(
            long inserted,
            long updated,
            long hotUpdated,
            long deleted,
            long liveRows,
            long sequentialScans,
            long indexScans) {}

    public record OfIndex(Name table, boolean valid, long scans, long bytes) {}
}
