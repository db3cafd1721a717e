package dev.sqlverdict.app;

import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Diagnostics;
import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.index.ForeignKeyProposer;
import dev.sqlverdict.propose.index.IndexProposer;
import dev.sqlverdict.propose.rewrite.RewriteProposer;
import dev.sqlverdict.propose.setting.SettingProposer;
import dev.sqlverdict.propose.setting.StatisticsProposer;
import java.util.List;

/** The proposers that a task uses. */
final class Proposers {
    private Proposers() {}

    /** Indexes go first, so that a rewrite is tried with those that were found. */
    static List<Proposer> rules(Copy copy) {
        IndexKinds kinds = copy.indexKinds();
        Diagnostics diagnostics = copy.diagnostics();
        return List.of(
                new IndexProposer(copy.accesses(), kinds),
                new ForeignKeyProposer(copy.keyChecks()),
                new RewriteProposer(),
                new StatisticsProposer(diagnostics, kinds),
                new SettingProposer(diagnostics));
    }
}
