package dev.sqlverdict.engine;

import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Name;
import java.util.List;

/** Tells what foreign keys make a write look up, which no plan shows. */
public interface KeyChecks {
    /** A search for the rows that refer to a deleted or changed row, by these columns. */
    record Lookup(Name table, List<String> columns) {}

    /** Finds the lookups for the rows that the plan deletes or whose keys it sets, following cascades. */
    List<Lookup> lookups(Plan plan);
}
