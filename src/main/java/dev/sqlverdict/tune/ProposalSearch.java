package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import com.google.common.collect.Iterables;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.verify.VerdictRules;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Asks the proposers about one statement, has each promising proposal judged, and asks again with what was learnt. */
final class ProposalSearch {
    private final Statement statement;

    private final Verifier verifier;
    private final Objective objective;
    private final TuningGoal goal;
    private final SearchLog searchLog;
    private final WhatIfScreen screen;
    private final List<JudgedProposal> attempts = new ArrayList<>();
    private final List<StatementOption> found = new ArrayList<>();

    private @Nullable String limit;
    private @Nullable Proposal unusable;

    ProposalSearch(
            Statement statement,
            Verifier verifier,
            Objective objective,
            TuningGoal goal,
            SearchLog searchLog,
            WhatIfScreen screen) {
        this.screen = screen;
        this.statement = statement;
        this.searchLog = searchLog;
        this.verifier = verifier;
        this.objective = objective;
        this.goal = goal;
    }

    /**
     * The proposals that were judged, and the limit that kept others from being tried.
     *
     * @param unusable a proposal that was not built, since no plan would read its indexes
     */
    record Result(List<JudgedProposal> attempts, Optional<String> limit, Optional<Proposal> unusable) {}

    Result result() {
        return new Result(List.copyOf(attempts), Optional.ofNullable(limit), Optional.ofNullable(unusable));
    }

    /** Runs the rules and returns their attempts. Does nothing if a proposal has helped already. */
    List<JudgedProposal> explore(List<Proposer> rules) {
        int earlier = attempts.size();
        if (matters() && found.isEmpty()) {
            RuleSearch turn = new RuleSearch(this, statement, rules, verifier, objective, screen);
            turn.run();
            unusable = turn.unusable().orElse(null);
        }
        return List.copyOf(attempts.subList(earlier, attempts.size()));
    }

    /** Asks a model or an agent until its attempts are used up. Judges all its proposals, and returns them. */
    List<JudgedProposal> consult(Proposer proposer, List<Change.AddIndex> chosen) {
        int earlier = attempts.size();
        for (int left = proposer.attempts().orElse(0); left > 0 && matters() && !isFastEnough() && !isOver(); left--) {
            Proposal applied = best();
            List<Proposal> answer = proposer.propose(TuningSubjects.of(statement, applied, chosen, attempts, verifier));
            if (answer.isEmpty()) {
                break;
            }
            for (Proposal proposal : Iterables.transform(answer, this::allowed)) {
                Proposal base = applied.without(replaced(applied, proposal));
                Proposal added = proposal.without(base.changes());
                if (!added.isEmpty() && !isOver()) {
                    judge(base, added, proposer.name());
                }
            }
        }
        return List.copyOf(attempts.subList(earlier, attempts.size()));
    }

    /** The applied changes that cannot be in force together with the proposal's. */
    private List<Change.Local> replaced(Proposal applied, Proposal proposal) {
        boolean rewrites = proposal.rewrite(statement.name()).isPresent();
        return applied.local(statement.name()).stream()
                .filter(change -> change instanceof Change.Setting setting
                        ? settingNames(proposal).contains(setting.name())
                        : rewrites)
                .toList();
    }

    List<StatementOption> found() {
        return Collections.unmodifiableList(found);
    }

    private boolean matters() {
        return VerdictRules.matters(objective.baseline(statement), statement.weight());
    }

    /** A proposal that slows another statement still counts: among other indexes it may not, and the chosen set is judged again. */
    static boolean helps(JudgedProposal attempt, Statement statement) {
        return attempt.verdict().kind().compareTo(Kind.REGRESSES) >= 0
                && attempt.evidence().hazards().isEmpty()
                && VerdictRules.isPromising(attempt.evidence().about(statement.name()));
    }

    boolean isOver() {
        boolean over = goal.searchIsOver();
        if (over) {
            limit = "the search was cut short before all was tried";
        }
        return over;
    }

    Proposal allowed(Proposal proposal) {
        Proposal allowed = goal.allowed(proposal);
        if (!proposal.without(allowed.changes()).withoutUnneededExtensions().isEmpty()) {
            limit = goal.tables().equals(TableFilter.ALL)
                    ? "--only indexes rules out a rewrite or setting that might help"
                    : "--include or --exclude rules out a change that might help";
        }
        return allowed;
    }

    JudgedProposal judge(Proposal base, Proposal proposal, String proposer) {
        JudgedProposal attempt = verifier.judgeFor(statement, base, proposal).by(proposer);
        attempts.add(attempt);
        if (helps(attempt, statement)) {
            StatementOption option = StatementOption.measure(statement, attempt.whole(), verifier);
            if (found.stream().allMatch(rival -> option.millis() < rival.millis())) {
                searchLog.advance(attempt, option);
            }
            found.add(option);
        }
        return attempt;
    }

    static Set<String> settingNames(Proposal proposal) {
        return proposal.all(Change.Setting.class).stream()
                .map(Change.Setting::name)
                .collect(toImmutableSet());
    }

    /** Whether all that is left to save is too little to count. */
    boolean isFastEnough() {
        return found.stream()
                .anyMatch(option -> option.millis() <= Objective.FLOOR_MILLIS && objective.isNegligible(option));
    }

    Proposal best() {
        return found.stream()
                .min(Comparator.comparing(StatementOption::millis))
                .map(StatementOption::changes)
                .orElse(Proposal.NONE);
    }
}
