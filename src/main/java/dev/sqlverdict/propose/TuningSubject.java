package dev.sqlverdict.propose;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.JudgedProposal;
import dev.sqlverdict.evidence.RunProfile;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.workload.Statement;
import java.util.List;

/**
 * One slow statement with its evidence, as a proposer sees it.
 *
 * @param statement its text may already be a rewrite, for which indexes are now wanted
 * @param profiles one for each sample; a run that timed out has a plan with estimates only
 * @param applied the changes under which it ran; the catalog lists their indexes
 * @param chosen the indexes that serve other statements best so far, which it could share
 * @param tried every verdict on proposals for it so far, the latest last
 */
public record TuningSubject(
        Statement statement,
        List<RunProfile> profiles,
        Catalog catalog,
        Proposal applied,
        List<Change.AddIndex> chosen,
        List<JudgedProposal> tried) {
    /** Makes the subject for a statement for which nothing has been tried yet. */
    public TuningSubject(Statement statement, List<RunProfile> profiles, Catalog catalog) {
        this(statement, profiles, catalog, Proposal.NONE, List.of(), List.of());
    }
}
