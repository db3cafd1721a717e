package dev.sqlverdict.engine;

import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.sql.Name;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Checks whether timings in a scaled-down sandbox hold for the source, by planning at the source's size. */
public interface FullSizePlanner {
    /** Serves a sandbox that is as large as its source, or does not know the source's size. */
    FullSizePlanner SAME = new FullSizePlanner() {
        @Override
        public long bytes(Name table, long inSandbox) {
            return inSandbox;
        }

        @Override
        public Check check(List<Timed> calls, Collection<? extends Change.Ddl> built) {
            return new Check(Map.of(), List.of());
        }
    };

    /**
     * A call as it was timed without any change, and with all.
     *
     * @param gained whether its statement is held to be faster
     */
    record Timed(String statement, Call original, Plan before, Call changed, Plan after, boolean gained) {}

    /**
     * What the plans at full size showed.
     *
     * @param doubts by a statement's name, why its times do not hold there, as a phrase with what would prove them
     */
    record Check(Map<String, String> doubts, List<String> notes) {}

    /** Scales the size of a table, or of an index on it, from the sandbox to the source. */
    long bytes(Name table, long inSandbox);

    /** Plans the calls at full size, without and with the changes. */
    Check check(List<Timed> calls, Collection<? extends Change.Ddl> built);
}
