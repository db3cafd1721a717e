package dev.sqlverdict.propose.index;

import java.util.stream.Stream;

/** Suggests indexes of one family. */
interface IndexRule {
    /** Returns every candidate that could serve the route. {@link Shortlist} drops those that gain too little. */
    Stream<Candidate> candidates(Route route);
}
