package dev.sqlverdict.tune;

import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Runs the rule-based proposers on one statement, and judges only the candidates that may beat the best so far. */
final class RuleSearch {

    /** How often the rules may build on the best result so far. */
    private static final int FOLLOW_UPS = 2;

    /** To be worth judging, a proposal must take at most this share of the time of a cheaper accepted one. */
    private static final double CLEARLY_FASTER = 0.85;

    private final ProposalSearch search;
    private final Statement statement;
    private final List<Proposer> rules;
    private final Verifier verifier;
    private final Objective objective;
    private final WhatIfScreen screen;
    private final Set<Set<Change>> tried = new HashSet<>();
    private @Nullable Proposal unusable;

    RuleSearch(
            ProposalSearch search,
            Statement statement,
            List<Proposer> rules,
            Verifier verifier,
            Objective objective,
            WhatIfScreen screen) {
        this.search = search;
        this.statement = statement;
        this.rules = rules;
        this.verifier = verifier;
        this.objective = objective;
        this.screen = screen;
    }

    /** A proposal that was not built, since no plan would read its indexes. */
    Optional<Proposal> unusable() {
        return Optional.ofNullable(unusable);
    }

    void run() {
        for (Proposal proposal : proposals(Proposal.NONE)) {
            List<Change.Ddl> foundSoFar = search.best().ddl();
            if (attempt(Proposal.NONE, proposal)
                    && proposal.rewrite(statement.name()).isPresent()
                    && !search.isFastEnough()) {
                // A rewrite may pay only with indexes: those found so far, or those that it now wants.
                attempt(Proposal.NONE, proposal.with(foundSoFar));
                proposals(proposal).forEach(more -> attempt(Proposal.NONE, proposal.with(more.changes())));
            }
        }
        Proposal base = Proposal.NONE;
        for (int round = 0; round < FOLLOW_UPS && !search.best().equals(base) && !search.isFastEnough(); round++) {
            base = search.best();
            for (Proposal more : proposals(base)) {
                attempt(base, more);
            }
        }
    }

    private List<Proposal> proposals(Proposal changes) {
        if (search.isOver()) {
            return List.of();
        }
        TuningSubject subject = TuningSubjects.of(statement, changes, verifier);
        return rules.stream()
                .flatMap(proposer -> proposer.propose(subject).stream())
                .map(search::allowed)
                .filter(proposal ->
                        changes.isEmpty() || proposal.rewrite(statement.name()).isEmpty())
                .toList();
    }

    /** Judges the proposal, and tries it again without any unused indexes. Returns false if it proved faulty. */
    private boolean attempt(Proposal base, Proposal proposed) {
        Proposal proposal = proposed.without(base.changes());
        Proposal whole = base.with(proposal.changes());
        if (proposal.isEmpty()
                || search.isOver()
                || !tried.add(Set.copyOf(whole.changes()))
                || repeatsSetting(base, proposal)
                || (search.isFastEnough() && !whole.ddl().isEmpty())) {
            return true;
        }
        Proposal sifted = screen.sift(statement, base, proposal, search.found());
        if (!sifted.equals(proposal)) {
            unusable = sifted.isEmpty() && search.found().isEmpty() ? proposal : unusable;
            return attempt(base, sifted);
        }
        if (isOutdone(whole)) {
            return true;
        }
        JudgedProposal attempt = search.judge(base, proposal, rules.get(0).name());
        if (attempt.verdict().kind() == Kind.INDEX_UNUSED) {
            return attempt(base, proposal.without(attempt.evidence().unused()).withoutUnneededExtensions());
        }
        return !Set.of(Kind.REFUSED, Kind.FAILED, Kind.DIFFERENT_RESULTS)
                .contains(attempt.verdict().kind());
    }

    /** Whether an accepted proposal is as cheap and about as fast. The run that tells is stopped once it loses. */
    private boolean isOutdone(Proposal whole) {
        if (search.found().isEmpty()) {
            return false;
        }
        try {
            verifier.build(whole);
            long bytes = objective.bytes(verifier.usage().needed(statement, whole));
            int codeChanges = whole.local(statement.name()).size();
            OptionalDouble rival = search.found().stream()
                    .filter(option -> option.local().changes().size() <= codeChanges
                            && objective.bytes(option.ddl()) <= Math.max(bytes, Objective.SMALL_BYTES))
                    .mapToDouble(StatementOption::millis)
                    .min();
            return rival.isPresent()
                    && (rival.getAsDouble() <= Objective.FLOOR_MILLIS
                            || verifier.measure(statement, whole, Duration.ofMillis((long) rival.getAsDouble() + 5))
                                            .cost()
                                    > rival.getAsDouble() * CLEARLY_FASTER);
        } catch (Refusal | StatementFailure faulty) {
            // The caller goes on to judge it, which records the error.
            return false;
        }
    }

    /** Whether the setting has already worked. Proposers give its smallest value first, so that one is kept. */
    private boolean repeatsSetting(Proposal base, Proposal proposal) {
        Set<String> names = ProposalSearch.settingNames(proposal);
        return !Collections.disjoint(names, ProposalSearch.settingNames(base))
                || search.result().attempts().stream()
                        .anyMatch(attempt -> attempt.verdict().accepted()
                                && !Collections.disjoint(names, ProposalSearch.settingNames(attempt.proposal()))
                                && withoutSettings(attempt.whole())
                                        .equals(withoutSettings(base.with(proposal.changes()))));
    }

    private static Proposal withoutSettings(Proposal proposal) {
        return proposal.without(proposal.all(Change.Setting.class));
    }
}
