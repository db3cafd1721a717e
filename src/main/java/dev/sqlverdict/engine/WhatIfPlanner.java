package dev.sqlverdict.engine;

import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.proposal.Change;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Makes what-if plans, which show how indexes that are not built would be used. It never gives times. */
public interface WhatIfPlanner {
    WhatIfPlanner NONE = (call, built, unbuilt) -> Optional.empty();

    /**
     * A what-if plan, with what it shows about the unbuilt indexes.
     *
     * @param plan the plan with the indexes at their likely sizes, in which they have made-up names
     * @param unused the indexes that the planner ignores even at their smallest possible size, together and alone
     * @param bytes each index's likely size in the sandbox; a rough guess for all but B-trees
     */
    record WhatIfPlan(Plan plan, Set<Change.AddIndex> unused, Map<Change.AddIndex, Long> bytes) {}

    /**
     * Plans the call as if both sets of changes were in force, and leaves the built ones in force. Returns empty if a
     * plan would not show every use of an index, if the database raises an error, or if building costs little more.
     *
     * @param unbuilt the guard must have allowed them, and the extensions that they need must be built
     */
    Optional<WhatIfPlan> plan(Call call, Collection<? extends Change.Ddl> built, Collection<Change.AddIndex> unbuilt);
}
