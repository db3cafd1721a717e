package dev.sqlverdict.propose.rewrite;

import com.google.common.collect.Lists;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.Subject;
import dev.sqlverdict.propose.rewrite.rule.Rules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Proposes a few rewrites of a statement by applying the rules. A statement that it cannot bind gets none. */
public final class RewriteProposer implements Proposer {
    private static final int MAX_ALTERNATIVES = 5;

    /** A statement that touches fewer blocks has no time to save. */
    private static final int MIN_BLOCKS = 20;

    private static final int MIN_STEPS = 5000;

    @Override
    public List<Proposal> propose(Subject subject) {
        List<Profile> profiles = subject.profiles();
        if (!profiles.isEmpty() && profiles.stream().allMatch(RewriteProposer::isTrivial)) {
            return List.of();
        }
        return Draft.of(subject.statement().sql(), subject.catalog(), Lists.transform(profiles, Profile::plan)).stream()
                .flatMap(RewriteProposer::alternatives)
                .map(draft -> Proposal.of(draft.change(subject.statement().name())))
                .toList();
    }

    @Override
    public List<String> remarks(Subject subject) {
        return Remarks.on(subject.statement(), subject.catalog());
    }

    private static boolean isTrivial(Profile profile) {
        return profile.steps() > 0
                ? profile.steps() < MIN_STEPS
                : profile.sharedBlocks() < MIN_BLOCKS
                        && profile.plan().root().steps().allMatch(step -> step.rows() != null && step.rows() < 1000);
    }

    /** Returns the results of all rules together, of the safe bets alone, and of each trade-off with the safe bets. */
    private static Stream<Draft> alternatives(Draft original) {
        Draft prepared = original.after(Rules.PREPARING);
        Draft safe = prepared.after(Rules.SAFE_BETS);
        List<Draft> drafts = new ArrayList<>(List.of(safe.after(Rules.TOGETHER), safe));
        Rules.TRADE_OFFS.forEach(rule -> drafts.add(safe.after(List.of(rule))));
        Set<String> seen = new HashSet<>(Set.of(prepared.sql()));
        return drafts.stream()
                .map(draft -> draft.sql().equals(safe.sql()) ? draft : draft.after(Rules.SAFE_BETS))
                .filter(draft -> seen.add(draft.sql()))
                .limit(MAX_ALTERNATIVES);
    }
}
