package dev.sqlverdict.evidence;

import dev.sqlverdict.proposal.Proposal;

/**
 * A proposal as it was judged, on top of the {@code base} changes.
 *
 * @param proposer its name, which is added after the verdict; empty for a proposal file
 */
public record Attempt(Proposal base, Proposal proposal, Evidence evidence, Verdict verdict, String proposer) {
    public Attempt(Proposal base, Proposal proposal, Evidence evidence, Verdict verdict) {
        this(base, proposal, evidence, verdict, "");
    }

    public Attempt by(String name) {
        return new Attempt(base, proposal, evidence, verdict, name);
    }
    /** Returns all the changes that were in force for the "after" side of each trial. */
    public Proposal whole() {
        return base.with(proposal.changes());
    }
}
