package dev.sqlverdict.propose;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.evidence.Profile;
import dev.sqlverdict.workload.Statement;
import java.util.List;

/**
 * What a proposer is shown.
 *
 * @param statement its text may already be a rewrite, for which indexes are now wanted
 * @param profiles one for each sample; a run that timed out has a plan with estimates only
 */
public record Subject(Statement statement, List<Profile> profiles, Catalog catalog) {}
