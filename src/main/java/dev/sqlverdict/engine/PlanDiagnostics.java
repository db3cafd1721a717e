package dev.sqlverdict.engine;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.Misestimate;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;

/** Reads from a measured plan what is wrong with the engine's settings and statistics. */
public interface PlanDiagnostics {
    /** Finds the row estimates that were wrong by at least the factor; none if the engine's plans have no counts. */
    default List<Misestimate> misestimates(Plan plan, Catalog catalog, double factor) {
        return List.of();
    }

    /** False where the engine gathers statistics only when it is told to, and never was for this table. */
    default boolean hasStatistics(Name table) {
        return true;
    }

    /** The further diagnostics of an engine that takes settings for a single statement. */
    interface WithSettings extends PlanDiagnostics {
        /** The memory that one plan node may now use. */
        long memoryBytes();

        /** Estimates the memory that would keep every plan node of this run from spilling to disk. */
        long memoryBytesNeeded(RunProfile profile);

        Change.Setting memory(String statement, long megabytes);

        Change.Setting withoutCompiling(String statement);

        /** If the plan repeats a join's inner side far more often than the planner expected, the setting that rules such joins out. */
        Optional<Change.Setting> withoutMisjudgedLoops(String statement, Plan plan);
    }
}
