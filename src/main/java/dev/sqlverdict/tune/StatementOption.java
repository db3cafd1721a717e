package dev.sqlverdict.tune;

import dev.sqlverdict.evidence.StatementTiming;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.List;

/** One measured way to run a statement: its rewrite and settings, the DDL that its plans use, and its cost. */
record StatementOption(Statement statement, Proposal local, List<Change.Ddl> ddl, double millis) {
    static StatementOption of(Statement statement, Proposal inForce, StatementTiming timing, Verifier verifier) {
        return new StatementOption(
                statement,
                Proposal.NONE.with(inForce.local(statement.name())),
                verifier.usage().needed(statement, inForce),
                timing.cost());
    }

    static StatementOption measure(Statement statement, Proposal inForce, Verifier verifier) {
        return of(statement, inForce, verifier.measure(statement, inForce), verifier);
    }

    Proposal changes() {
        return local.with(ddl);
    }
}
