package dev.sqlverdict.tune;

import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning task may advise and spend.
 *
 * @param budgetBytes the most that new indexes may take; by default half the size of the tables that the workload reads
 * @param stop asked between steps; once it says so, the search ends and the best result so far is confirmed
 */
public record Goal(boolean onlyIndexes, @Nullable Long budgetBytes, BooleanSupplier stop) {
    boolean allows(Proposal proposal) {
        return !onlyIndexes
                || proposal.changes().stream()
                        .allMatch(change -> change instanceof Change.AddIndex || change instanceof Change.AddExtension);
    }
}
