package dev.sqlverdict.evidence;

import dev.sqlverdict.proposal.Change;

/** Why a new index is not known to accept every row that its table accepts today. */
public sealed interface WriteHazard {
    Change.AddIndex index();

    /**
     * The table accepts a generated row without the index, and rejects it with the index.
     *
     * @param insert the statement that writes the row, with its semicolon
     * @param error the engine's message, which may quote the row
     * @param check a CHECK clause under which the table itself would reject such rows
     */
    record RejectedRow(Change.AddIndex index, String insert, String error, String sqlState, String check)
            implements WriteHazard {}

    /** The index might reject a row, and none could be tried. */
    record Untested(Change.AddIndex index, String cause) implements WriteHazard {}
}
