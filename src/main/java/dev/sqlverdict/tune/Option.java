package dev.sqlverdict.tune;

import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.workload.Statement;
import java.util.List;

/** One measured way to run a statement: its own changes, the DDL that its plans then use, and the time that it takes. */
record Option(Statement statement, Proposal local, List<Change.Ddl> ddl, double millis) {
    Proposal changes() {
        return local.with(ddl);
    }
}
