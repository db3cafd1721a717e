package dev.sqlverdict.propose.index;

import java.util.stream.Stream;

/** Suggests indexes of one family. */
interface IndexRule {
    /** Returns every candidate that could serve the route. {@link CandidateShortlist} drops those that gain too little. */
    Stream<IndexCandidate> candidates(AccessRoute route);
}
