package dev.sqlverdict.propose;

import dev.sqlverdict.proposal.Proposal;
import java.util.List;

/** Suggests changes for one slow statement. */
public interface Proposer {
    /** Alternatives, the most promising first. Each is judged on its own. */
    List<Proposal> propose(Subject subject);
}
