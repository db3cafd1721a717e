package dev.sqlverdict.evidence;

import dev.sqlverdict.proposal.Proposal;

/** A proposal as it was judged, on top of the {@code base} changes. */
public record Attempt(Proposal base, Proposal proposal, Evidence evidence, Verdict verdict) {
    /** All that was in force for the second half of each trial. */
    public Proposal whole() {
        return base.with(proposal.changes());
    }
}
