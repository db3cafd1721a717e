package dev.sqlverdict.propose.setting;

import dev.sqlverdict.engine.PlanDiagnostics;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Proposes settings for one statement. It turns off JIT compilation if that takes much of the time, turns off nested
 * loops if one rests on a wrong estimate, and raises memory if a plan node spills to disk. The amounts of memory come
 * last and smallest first, so the first that ends the spill is the one to keep.
 */
public record SettingProposer(PlanDiagnostics.WithSettings diagnostics) implements Proposer {
    private static final long MEGABYTE = 1 << 20;

    /** Each plan node of each worker of each connection may take this much, so more would be unsafe advice. */
    private static final long MAX_MEGABYTES = 512;

    private static final int STEPS = 4;
    private static final double MIN_COMPILE_MILLIS = 2;

    /** Touching a block takes at least a microsecond, and compiling matters from a fifth of the time on. */
    private static final double MIN_COMPILE_MILLIS_PER_BLOCK = 0.0002;

    @Override
    public List<Proposal> propose(TuningSubject subject) {
        String statement = subject.statement().name();
        List<Proposal> proposals = new ArrayList<>();
        if (subject.profiles().stream().anyMatch(SettingProposer::compilesLong)) {
            proposals.add(Proposal.of(diagnostics.withoutCompiling(statement)));
        }
        subject.profiles().stream()
                .flatMap(profile -> diagnostics.withoutMisjudgedLoops(statement, profile.plan()).stream())
                .findFirst()
                .ifPresent(setting -> proposals.add(Proposal.of(setting)));
        subject.profiles().stream()
                .filter(profile -> profile.spills() > 0 || profile.temporaryBlocks() > 0)
                .map(diagnostics::memoryBytesNeeded)
                .max(Comparator.naturalOrder())
                .ifPresent(needed -> ladder(diagnostics.memoryBytes(), needed)
                        .forEach(megabytes -> proposals.add(Proposal.of(diagnostics.memory(statement, megabytes)))));
        return proposals;
    }

    /** Lists powers of two above the present amount. They start just below the estimate, which may be out twofold. */
    private static LongStream ladder(long presentBytes, long neededBytes) {
        long aboveNow = Math.max(1, 2 * Long.highestOneBit(presentBytes / MEGABYTE));
        long first = Math.max(aboveNow, Long.highestOneBit(neededBytes / MEGABYTE));
        return LongStream.iterate(first, megabytes -> megabytes <= MAX_MEGABYTES, megabytes -> 2 * megabytes)
                .limit(STEPS);
    }

    private static boolean compilesLong(RunProfile profile) {
        return profile.compileMillis()
                >= Math.max(MIN_COMPILE_MILLIS, profile.sharedBlocks() * MIN_COMPILE_MILLIS_PER_BLOCK);
    }
}
