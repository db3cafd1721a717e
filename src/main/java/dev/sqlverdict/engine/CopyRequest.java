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
 */
public record CopyRequest(
        List<String> statements,
        Filling filling,
        Path folder,
        @Nullable String role,
        List<String> searchPath) {
    /** Whether the tables get rows of any kind. */
    public boolean rows() {
        return !(filling instanceof Filling.Empty);
    }
}
