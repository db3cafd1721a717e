package dev.sqlverdict.tune;

import com.google.common.collect.Multimaps;
import dev.sqlverdict.evidence.Attempt;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.report.Course;
import dev.sqlverdict.report.Outcome;
import dev.sqlverdict.report.QueryReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Records the history of a search: each improvement with its score, and each proposer's contribution. */
final class Chronicle {
    private final Score score;
    private final double start;
    private final List<Course.Round> rounds = new ArrayList<>();

    Chronicle(Score score) {
        this.score = score;
        this.start = score.value();
    }

    /** Records that the attempt led to this option, which is the fastest so far for its statement. */
    void advance(Attempt attempt, Option option) {
        score.put(option);
        rounds.add(new Course.Round(attempt.proposer(), option.statement().name(), attempt.proposal(), score.value()));
    }

    Course course(List<Proposer> proposers, List<QueryReport> queries, Proposal advice, double end) {
        Set<Change> advised = Set.copyOf(advice.changes());
        Predicate<Attempt> kept = attempt -> attempt.verdict().accepted()
                && advised.containsAll(attempt.proposal().changes());
        List<Course.Contribution> contributions = Multimaps.index(proposers, Proposer::name).asMap().entrySet().stream()
                .map(named -> {
                    Function<QueryReport, Stream<Attempt>> own = query -> query.attempts().stream()
                            .filter(attempt -> attempt.proposer().equals(named.getKey()));
                    List<Attempt> attempts = queries.stream().flatMap(own).toList();
                    return new Course.Contribution(
                            named.getKey(),
                            attempts.size(),
                            (int) attempts.stream()
                                    .filter(attempt -> attempt.verdict().accepted())
                                    .count(),
                            (int) attempts.stream().filter(kept).count(),
                            (int) queries.stream()
                                    .filter(query -> query.outcome() == Outcome.IMPROVED
                                            && own.apply(query).anyMatch(kept))
                                    .count(),
                            named.getValue().stream()
                                    .flatMap(proposer -> proposer.spending().stream())
                                    .findFirst()
                                    .orElse(null));
                })
                .toList();
        return new Course(start, List.copyOf(rounds), advice.isEmpty() ? start : end, contributions);
    }
}
