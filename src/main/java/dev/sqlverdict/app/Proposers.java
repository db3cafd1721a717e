package dev.sqlverdict.app;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.Diagnostics;
import dev.sqlverdict.engine.IndexKinds;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.privacy.Gate;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.index.ForeignKeyProposer;
import dev.sqlverdict.propose.index.IndexProposer;
import dev.sqlverdict.propose.model.Account;
import dev.sqlverdict.propose.model.AnswerFormat;
import dev.sqlverdict.propose.model.Consultant;
import dev.sqlverdict.propose.model.ModelProposer;
import dev.sqlverdict.propose.model.Prompt;
import dev.sqlverdict.propose.model.Reply;
import dev.sqlverdict.propose.model.Respondent;
import dev.sqlverdict.propose.model.Tokens;
import dev.sqlverdict.propose.rewrite.RewriteProposer;
import dev.sqlverdict.propose.setting.SettingProposer;
import dev.sqlverdict.propose.setting.StatisticsProposer;
import dev.sqlverdict.tune.Goal;
import dev.sqlverdict.verify.writes.LegalWrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Assembles the proposers that a task uses. */
public final class Proposers {
    private Proposers() {}

    /**
     * Returns the rules, followed by a proposer for each model or agent.
     *
     * @param rulesFirst if false, the rules come last, and take only the statements that nothing has helped
     */
    public static List<Proposer> of(
            OpenTask task, boolean rulesFirst, List<Consultant> consultants, Progress progress) {
        List<? extends Proposer> asked = consultants.stream()
                .map(consultant -> asking(consultant, task, progress))
                .toList();
        return ImmutableList.copyOf(
                rulesFirst ? Iterables.concat(task.rules(), asked) : Iterables.concat(asked, task.rules()));
    }

    /** Makes a fresh proposer for the model. It shares only the spending account with earlier searches. */
    public static ModelProposer asking(Consultant consultant, OpenTask task, Progress progress) {
        Gate open = new Gate(task.rung(), true);
        Gate masking = new Gate(task.rung(), false);
        return new ModelProposer(consultant, () -> task.isOpenToModels() ? open : masking, task.copy(), progress);
    }

    /** Runs a search only to collect the first prompt about each statement. Nothing is sent. */
    public static List<Prompt> prompts(OpenTask task, Goal goal, boolean rulesFirst, List<Consultant.Manner> manners) {
        List<Prompt> prompts = new ArrayList<>();
        Respondent recorder = prompt -> {
            prompts.add(prompt);
            return new Reply(AnswerFormat.NO_CHANGE, Reply.Ending.COMPLETE, Tokens.NONE);
        };
        List<Proposer> proposers = new ArrayList<>(rulesFirst ? task.rules() : List.of());
        for (Consultant.Manner manner : manners) {
            Account unlimited = new Account(null, Long.MAX_VALUE, Double.MAX_VALUE);
            proposers.add(asking(new Consultant("nobody", recorder, unlimited, manner, 1), task, Progress.SILENT));
        }
        task.tune(goal, proposers);
        task.finish(Map::of);
        return prompts;
    }

    /** Indexes go first, so that a rewrite is tried with those that were found. */
    static List<Proposer> rules(Copy copy, LegalWrites legalWrites) {
        IndexKinds kinds = copy.indexKinds();
        Diagnostics diagnostics = copy.diagnostics();
        ImmutableList.Builder<Proposer> rules = ImmutableList.<Proposer>builder()
                .add(
                        new IndexProposer(copy.accesses(), kinds, legalWrites),
                        new ForeignKeyProposer(copy.keyChecks()),
                        new RewriteProposer(),
                        new StatisticsProposer(diagnostics, kinds));
        if (diagnostics instanceof Diagnostics.WithSettings settings) {
            rules.add(new SettingProposer(settings));
        }
        return rules.build();
    }
}
