package dev.sqlverdict.tune;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.evidence.Attempt;
import dev.sqlverdict.evidence.Verdict.Kind;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.Subject;
import dev.sqlverdict.verify.VerdictRules;
import dev.sqlverdict.verify.Verifier;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Asks the proposers about one statement, has each proposal judged, and asks again with what was learnt. */
final class Search {
    /** How often the proposers may build on the best result so far. */
    private static final int FOLLOW_UPS = 2;

    private final Statement statement;
    private final List<Proposer> proposers;
    private final Verifier verifier;
    private final Catalog catalog;
    private final Goal goal;
    private final List<Attempt> attempts = new ArrayList<>();
    private final Set<Set<Change>> tried = new HashSet<>();

    Search(Statement statement, List<Proposer> proposers, Verifier verifier, Catalog catalog, Goal goal) {
        this.statement = statement;
        this.proposers = proposers;
        this.verifier = verifier;
        this.catalog = catalog;
        this.goal = goal;
    }

    List<Attempt> run() {
        if (!VerdictRules.matters(verifier.measure(statement, Proposal.NONE).millis(), statement.weight())) {
            return List.of();
        }
        for (Proposal proposal : proposals(Proposal.NONE)) {
            Proposal helpers = new Proposal(List.copyOf(best().ddl()));
            boolean mayPay =
                    attempt(Proposal.NONE, proposal).filter(Search::isSound).isPresent();
            if (mayPay && proposal.rewrite(statement.name()).isPresent()) {
                // A rewrite may pay only with indexes: those found so far, or those that it now wants.
                attempt(Proposal.NONE, proposal.with(helpers.changes()));
                proposals(proposal).forEach(more -> attempt(Proposal.NONE, proposal.with(more.changes())));
            }
        }
        Proposal base = Proposal.NONE;
        for (int round = 0; round < FOLLOW_UPS && !best().equals(base) && !isFastEnough(); round++) {
            base = best();
            for (Proposal more : proposals(base)) {
                attempt(base, more);
            }
        }
        return List.copyOf(attempts);
    }

    /** The statement as a proposer sees it, with the changes made. */
    static Subject subject(Statement statement, Proposal changes, Verifier verifier, Catalog catalog) {
        Statement text = new Statement(
                statement.name(),
                statement.calls(changes).get(0).sql(),
                statement.line(),
                statement.weight(),
                statement.samples());
        List<Index> added = changes.all(Change.AddIndex.class).stream()
                .map(index -> new Index(index.qualifiedName(), index.definition(), false, false, true, 0, null))
                .toList();
        return new Subject(text, verifier.profile(statement, changes), catalog.with(added));
    }

    private List<Proposal> proposals(Proposal changes) {
        if (goal.searchIsOver()) {
            return List.of();
        }
        Subject subject = subject(statement, changes, verifier, catalog);
        return proposers.stream()
                .flatMap(proposer -> proposer.propose(subject).stream())
                .map(goal::allowed)
                .filter(proposal ->
                        changes.isEmpty() || proposal.rewrite(statement.name()).isEmpty())
                .toList();
    }

    /** If some of its indexes go unused, the rest is tried without them. */
    private Optional<Attempt> attempt(Proposal base, Proposal proposed) {
        Proposal proposal = proposed.without(base.changes());
        if (proposal.isEmpty()
                || goal.searchIsOver()
                || isSettled(base, proposal)
                || !tried.add(Set.copyOf(base.with(proposal.changes()).changes()))) {
            return Optional.empty();
        }
        Attempt attempt = verifier.judgeFor(statement, base, proposal);
        attempts.add(attempt);
        if (attempt.verdict().kind() == Kind.INDEX_UNUSED) {
            return attempt(base, proposal.without(attempt.evidence().unused()).withoutIdleExtensions());
        }
        return Optional.of(attempt);
    }

    /** Proposers give the smallest value of a setting first, so one that has worked ends the matter. */
    private boolean isSettled(Proposal base, Proposal proposal) {
        Set<String> names = settingNames(proposal);
        return !Collections.disjoint(names, settingNames(base))
                || attempts.stream()
                        .anyMatch(attempt -> attempt.verdict().accepted()
                                && !Collections.disjoint(names, settingNames(attempt.proposal()))
                                && withoutSettings(attempt.whole())
                                        .equals(withoutSettings(base.with(proposal.changes()))));
    }

    private static Set<String> settingNames(Proposal proposal) {
        return proposal.all(Change.Setting.class).stream()
                .map(Change.Setting::name)
                .collect(toImmutableSet());
    }

    private static Proposal withoutSettings(Proposal proposal) {
        return proposal.without(proposal.all(Change.Setting.class));
    }

    private boolean isFastEnough() {
        return verifier.measure(statement, best()).millis() <= Worth.FLOOR_MILLIS;
    }

    private Proposal best() {
        return attempts.stream()
                .filter(attempt -> helps(attempt, statement))
                .map(Attempt::whole)
                .min(Comparator.comparing(
                        whole -> verifier.measure(statement, whole).millis()))
                .orElse(Proposal.NONE);
    }

    /** A proposal that slows another statement still counts: among other indexes it may not, and the chosen set is judged again. */
    static boolean helps(Attempt attempt, Statement statement) {
        return (attempt.verdict().accepted() || attempt.verdict().kind() == Kind.REGRESSES)
                && VerdictRules.judge(attempt.evidence().about(statement.name()))
                        .accepted();
    }

    private static boolean isSound(Attempt attempt) {
        return !Set.of(Kind.REFUSED, Kind.FAILED, Kind.DIFFERENT_RESULTS)
                .contains(attempt.verdict().kind());
    }
}
