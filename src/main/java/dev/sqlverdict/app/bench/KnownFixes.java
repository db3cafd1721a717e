package dev.sqlverdict.app.bench;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.proposal.ProposalFile;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Names the queries that have a known fix. For any other query, "no change" is the right answer. */
public record KnownFixes(Set<String> fixable) {
    /** Reads a proposal file that has statements under the name of each query with a fix. */
    public static KnownFixes of(String proposal, Workload workload) {
        Set<String> known = Stream.concat(
                        workload.statements().stream().map(Statement::name),
                        workload.skipped().stream().map(Workload.Skipped::name))
                .collect(toImmutableSet());
        Set<String> fixable = new HashSet<>();
        for (ProposalFile.Entry entry : ProposalFile.parse(proposal)) {
            if (entry.statement() == null || !known.contains(entry.statement())) {
                throw new Failure("line " + entry.line()
                        + " of the reference needs a \"-- name:\" line above it that names a query of the workload");
            }
            fixable.add(entry.statement());
        }
        return new KnownFixes(Set.copyOf(fixable));
    }
}
