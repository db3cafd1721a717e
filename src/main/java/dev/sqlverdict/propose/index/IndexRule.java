package dev.sqlverdict.propose.index;

import java.util.stream.Stream;

/** One family of indexes. */
interface IndexRule {
    /** All that could serve the route. Those that would not pay are weeded out afterwards. */
    Stream<Candidate> candidates(Route route);
}
