package dev.sqlverdict.tune;

import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning task may advise and spend.
 *
 * @param budgetBytes the most that new indexes may take; by default half the size of the tables that the workload reads
 * @param minGain the factor by which the advice must lower the score, or none is given
 */
public record TuningGoal(
        boolean onlyIndexes, @Nullable Long budgetBytes, TableFilter tables, Deadline deadline, double minGain) {
    public static final TuningGoal DEFAULT = new TuningGoal(false, null, TableFilter.ALL, Deadline.NONE, 1);

    /** The rest of the time is kept for choosing and confirming the set. */
    private static final double SHARE_FOR_THE_SEARCH = 0.75;

    public TuningGoal withOnlyIndexes() {
        return new TuningGoal(true, budgetBytes, tables, deadline, minGain);
    }

    public boolean searchIsOver() {
        return deadline.passed(SHARE_FOR_THE_SEARCH);
    }

    /** The part of the proposal that may be advised. */
    Proposal allowed(Proposal proposal) {
        Proposal rest =
                new Proposal(proposal.changes().stream().filter(this::allows).toList());
        return rest.withoutUnneededExtensions();
    }

    private boolean allows(Change change) {
        return (!onlyIndexes || change instanceof Change.AddIndex || change instanceof Change.AddExtension)
                && (!(change instanceof Change.Ddl ddl)
                        || ddl.target().filter(tables.negate()).isEmpty());
    }
}
