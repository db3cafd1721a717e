package dev.sqlverdict.engine;

import dev.sqlverdict.proposal.Change;
import java.util.List;

/** Writes accepted changes as scripts that a person runs on the source. */
public interface Deployment {
    /** Makes the changes without blocking writers. */
    String apply(List<Change.Ddl> changes);

    /** Takes back {@link #apply}, also one that stopped half-way. */
    String undo(List<Change.Ddl> changes);
}
