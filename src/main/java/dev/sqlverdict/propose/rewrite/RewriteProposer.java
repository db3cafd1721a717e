package dev.sqlverdict.propose.rewrite;

import com.google.common.collect.Lists;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.propose.rewrite.rule.RewriteRules;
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
    public List<Proposal> propose(TuningSubject subject) {
        List<RunProfile> profiles = subject.profiles();
        if (!profiles.isEmpty() && profiles.stream().allMatch(RewriteProposer::isTrivial)) {
            return List.of();
        }
        return RewriteDraft.of(
                        subject.statement().sql(), subject.catalog(), Lists.transform(profiles, RunProfile::plan))
                .stream()
                .flatMap(RewriteProposer::alternatives)
                .map(draft -> Proposal.of(draft.change(subject.statement().name())))
                .toList();
    }

    @Override
    public List<String> remarks(TuningSubject subject) {
        return RewriteRemarks.on(subject.statement(), subject.catalog());
    }

    private static boolean isTrivial(RunProfile profile) {
        return profile.vmSteps() > 0
                ? profile.vmSteps() < MIN_STEPS
                : profile.sharedBlocks() < MIN_BLOCKS
                        && profile.plan().root().nodes().allMatch(node -> node.rows() != null && node.rows() < 1000);
    }

    /** Returns the results of all rules together, of the safe bets alone, and of each trade-off with the safe bets. */
    private static Stream<RewriteDraft> alternatives(RewriteDraft original) {
        RewriteDraft prepared = original.after(RewriteRules.PREPARING);
        RewriteDraft safe = prepared.after(RewriteRules.SAFE_BETS);
        List<RewriteDraft> drafts = new ArrayList<>(List.of(safe.after(RewriteRules.TOGETHER), safe));
        RewriteRules.TRADE_OFFS.forEach(rule -> drafts.add(safe.after(List.of(rule))));
        Set<String> seen = new HashSet<>(Set.of(prepared.sql()));
        return drafts.stream()
                .map(draft -> draft.sql().equals(safe.sql()) ? draft : draft.after(RewriteRules.SAFE_BETS))
                .filter(draft -> seen.add(draft.sql()))
                .limit(MAX_ALTERNATIVES);
    }
}
