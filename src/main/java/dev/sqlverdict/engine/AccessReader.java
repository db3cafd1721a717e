package dev.sqlverdict.engine;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.TableAccess;
import java.util.List;

/** Tells from an engine's plan how each table is read. */
public interface AccessReader {
    /** Returns one access for each time that the plan names a catalog table. The plan need not have been run. */
    List<TableAccess> read(Plan plan, Catalog catalog);
}
