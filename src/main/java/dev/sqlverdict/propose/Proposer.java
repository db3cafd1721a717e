package dev.sqlverdict.propose;

import dev.sqlverdict.proposal.Proposal;
import java.util.List;
import java.util.Optional;

/** Suggests changes for one slow statement. */
public interface Proposer {
    /** Alternatives, the most promising first. Each is judged on its own. */
    List<Proposal> propose(Subject subject);

    /** Why it has nothing that helps, in words that a developer can act on. */
    default Optional<String> whyNothing(Subject subject) {
        return Optional.empty();
    }

    /** Advice that cannot be a proposal, since it changes what the application means or does. */
    default List<String> remarks(Subject subject) {
        return List.of();
    }
}
