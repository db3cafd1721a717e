package dev.sqlverdict.postgres.stage;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads the server's activity counters before and after some work of the runner role. */
final class ScanCounters {
    private static final Duration POLL = Duration.ofMillis(5);
    private static final int MAX_POLLS = 400;
    private static final int FIRST_VERSION_WITHOUT_COLLECTOR = 150000;

    /** Version 14 answers from a file that may be half a second old. */
    private static final Duration COLLECTOR_DELAY = Duration.ofMillis(600);

    /** The columns of {@code counters.sql}. */
    record Activity(long scans, long entries, long tableReads) {
        Activity minus(Activity earlier) {
            return new Activity(scans - earlier.scans, entries - earlier.entries, tableReads - earlier.tableReads);
        }
    }

    private final Session administrator;
    private final Runnable flushRunner;
    private final String runnerRole;
    private final boolean collector;

    ScanCounters(Session administrator, Login runner, Runnable flushRunner) {
        this.administrator = administrator;
        this.flushRunner = flushRunner;
        try (Session session = runner.open()) {
            runnerRole = session.text("SELECT session_user");
        }
        collector = Integer.parseInt(administrator.text("SHOW server_version_num")) < FIRST_VERSION_WITHOUT_COLLECTOR;
    }

    /** Runs the work, and returns what it added to the counters of each group of indexes. */
    <T> Map<T, Activity> countDuring(Runnable work, Map<T, Oids> indexes) {
        Map<T, Activity> before = read(indexes);
        work.run();
        Map<T, Activity> after = read(indexes);
        return Maps.toMap(
                indexes.keySet(), key -> requireNonNull(after.get(key)).minus(requireNonNull(before.get(key))));
    }

    private <T> Map<T, Activity> read(Map<T, Oids> indexes) {
        flush();
        String sql = Resource.text(ScanCounters.class, "counters.sql");
        Session.RowReader<Activity> reader =
                row -> new Activity(row.getLong("scans"), row.getLong("entries"), row.getLong("table_reads"));
        return ImmutableMap.copyOf(Maps.transformValues(
                indexes, oids -> administrator.query(sql, reader, oids.text()).get(0)));
    }

    /** A backend reports its counts as it ends, which is a moment after its client has left. */
    private void flush() {
        List<Integer> earlier = runnerBackends();
        flushRunner.run();
        for (int polls = 0; polls < MAX_POLLS && !Collections.disjoint(earlier, runnerBackends()); polls++) {
            Uninterruptibles.sleepUninterruptibly(POLL);
        }
        if (collector) {
            Uninterruptibles.sleepUninterruptibly(COLLECTOR_DELAY);
        }
    }

    private List<Integer> runnerBackends() {
        return administrator.query(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND usename = ? AND pid <> pg_backend_pid()",
                row -> row.getInt(1),
                runnerRole);
    }
}
