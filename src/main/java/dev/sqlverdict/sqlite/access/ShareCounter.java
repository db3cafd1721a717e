package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.concurrent.atomic.AtomicLong;

/** Measures the selectivity of a condition by counting rows, and caches the result. */
public final class ShareCounter {
    /** A condition with a subquery can take any time, so counting stops beyond this many VM steps for each row. */
    private static final double STEPS_PER_ROW = 200;

    private static final double SPARE_STEPS = 2e7;
    private static final int STRIDE = 10_000;

    private final SqliteConnection database;
    private final Map<String, OptionalDouble> shares = new HashMap<>();

    public ShareCounter(SqliteConnection database) {
        this.database = database;
    }

    public OptionalDouble share(Table table, String condition) {
        return shares.computeIfAbsent("SELECT count(*) FROM " + table.name().sql() + " WHERE " + condition, query -> {
            AtomicLong steps = new AtomicLong();
            List<Long> count = new ArrayList<>();
            try {
                database.runInterruptibly(
                        query,
                        STRIDE,
                        () -> steps.addAndGet(STRIDE) < SPARE_STEPS + STEPS_PER_ROW * table.rows(),
                        row -> count.add(row.getLong(1)));
                return OptionalDouble.of(count.get(0) / Math.max(1, table.rows()));
            } catch (StatementFailure uncountable) {
                return OptionalDouble.empty();
            }
        });
    }
}
