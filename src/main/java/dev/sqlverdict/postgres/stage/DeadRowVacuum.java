package dev.sqlverdict.postgres.stage;

import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Resource;
import java.util.List;

/** Removes the dead rows of rolled-back writes, without changing the planner's sizes and statistics. */
public final class DeadRowVacuum {
    private final Session administrator;

    public DeadRowVacuum(Session administrator) {
        this.administrator = administrator;
    }

    /** Removes dead rows and index entries, and marks the pages all-visible again. */
    public void sweep(Name table) {
        withEveryIndex(table, () -> vacuum(table));
    }

    /** After {@link #sweep}, rebuilds the table or those of its indexes that have stayed noticeably larger. */
    public void shrink(Name table) {
        List<String> grown = administrator.query(
                Resource.text(DeadRowVacuum.class, "grown.sql"), row -> row.getString(1), table.sql());
        if (grown.isEmpty()) {
            return;
        }
        withEveryIndex(table, () -> {
            if (grown.contains(null)) {
                administrator.executeOnDatabasePath("VACUUM FULL " + table.sql());
                vacuum(table);
            } else {
                grown.forEach(index -> administrator.executeOnDatabasePath("REINDEX INDEX " + index));
            }
        });
    }

    private void vacuum(Name table) {
        administrator.execute("VACUUM (INDEX_CLEANUP ON, PARALLEL 0) " + table.sql());
    }

    /** Shows hidden indexes during the work, or VACUUM would leave them with entries for reused row slots. */
    @SuppressWarnings("try")
    private void withEveryIndex(Name table, Runnable work) {
        String hidden = PlannerVisibility.of(administrator, "NOT indislive AND indrelid = ?::regclass", table.sql())
                .toggle();
        try (PlannerFacts unused = new PlannerFacts(administrator, table)) {
            administrator.execute(hidden);
            try {
                work.run();
            } finally {
                administrator.execute(hidden);
            }
        }
    }
}
