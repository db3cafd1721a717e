package dev.sqlverdict.engine;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What to copy, and where.
 *
 * @param statements every statement that will be run or built, a proposal's too; they need not be valid
 * @param folder the task's private folder, which goes with the task
 * @param role the source's role whose row security applies to statements
 * @param searchPath the schemas in which statements look up names; none for the source's own
 * @param timeZone the one that the workload sets; null if it may run in any
 * @param enforcesForeignKeys whether the workload turns them on, where the engine leaves that to each connection
 * @param withParents whether the tables that foreign keys refer to get rows too, for proposals that are not yet known
 */
public record CopyRequest(
        List<String> statements,
        Filling filling,
        Path folder,
        @Nullable String role,
        List<String> searchPath,
        @Nullable String timeZone,
        boolean enforcesForeignKeys,
        boolean withParents) {
    public CopyRequest(
            List<String> statements, Filling filling, Path folder, @Nullable String role, List<String> searchPath) {
        this(statements, filling, folder, role, searchPath, null, false, false);
    }

    /** Returns the request for a sandbox with empty tables, in which no row security applies. */
    public CopyRequest onlyStructure() {
        return new CopyRequest(
                statements, new Filling.Empty(), folder, null, searchPath, timeZone, enforcesForeignKeys, false);
    }

    /** Whether the tables get rows of any kind. */
    public boolean rows() {
        return !(filling instanceof Filling.Empty);
    }
}
