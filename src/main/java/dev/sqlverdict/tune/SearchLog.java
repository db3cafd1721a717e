package dev.sqlverdict.tune;

import com.google.common.collect.Multimaps;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.ModelSpending;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import dev.sqlverdict.report.SearchHistory;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Records the history of a search: each improvement with its score, and each proposer's contribution. */
final class SearchLog {
    private final WorkloadScore score;
    private final double start;
    private final List<SearchHistory.Round> rounds = new ArrayList<>();

    SearchLog(WorkloadScore score) {
        this.score = score;
        this.start = score.value();
    }

    /** Records that the attempt led to this option, which is the fastest so far for its statement. */
    void advance(JudgedProposal attempt, StatementOption option) {
        score.put(option);
        rounds.add(new SearchHistory.Round(
                attempt.proposer(), option.statement().name(), attempt.proposal(), score.value()));
    }

    SearchHistory course(List<Proposer> proposers, List<QueryReport> queries, Proposal advice, double end) {
        Set<Change> advised = Set.copyOf(advice.changes());
        Predicate<JudgedProposal> kept = attempt -> attempt.verdict().accepted()
                && advised.containsAll(attempt.proposal().changes());
        List<SearchHistory.Contribution> contributions = new ArrayList<>();
        Multimaps.index(proposers, Proposer::name).asMap().forEach((name, namesakes) -> {
            Predicate<JudgedProposal> own = attempt -> attempt.proposer().equals(name);
            List<JudgedProposal> attempts = queries.stream()
                    .flatMap(query -> query.attempts().stream())
                    .filter(own)
                    .toList();
            ModelSpending spending = namesakes.stream()
                    .flatMap(proposer -> proposer.spending().stream())
                    .findFirst()
                    .orElse(null);
            contributions.add(new SearchHistory.Contribution(
                    name,
                    attempts.size(),
                    count(attempts, attempt -> attempt.verdict().accepted()),
                    count(attempts, kept),
                    count(
                            queries,
                            query -> query.outcome() == Outcome.IMPROVED && count(query.attempts(), own.and(kept)) > 0),
                    spending));
        });
        return new SearchHistory(
                start, List.copyOf(rounds), advice.isEmpty() ? start : end, List.copyOf(contributions));
    }

    private static <T> int count(List<T> items, Predicate<T> test) {
        return (int) items.stream().filter(test).count();
    }
}
