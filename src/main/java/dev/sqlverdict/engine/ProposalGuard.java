package dev.sqlverdict.engine;

import dev.sqlverdict.proposal.Change;
import org.jspecify.annotations.Nullable;

/** Decides what a proposal may hold. Each method throws {@link Refusal} for anything that is not allowed. */
public interface ProposalGuard {
    /**
     * Reads one statement of a proposal file. The change has passed {@link #check}.
     *
     * @param statement the name of the workload statement under which it stands, if any
     */
    Change read(String sql, @Nullable String statement);

    /** Checks a change, whoever made it. */
    void check(Change change);

    /** Checks a rewrite against the text that it replaces. Results cannot show which rows a statement locks. */
    void checkReplacement(String original, Change.Rewrite rewrite);
}
