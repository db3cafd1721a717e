package dev.sqlverdict.propose.model;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.sqlverdict.evidence.ModelSpending;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Sends one proposer's prompts while its account allows, and counts their tokens, time and problems. */
final class MeteredClient {
    /** The list of distinct problems is capped, since an endpoint may word each error differently. */
    private static final int MAX_PROBLEMS = 12;

    private final PromptResponder responder;
    private final SpendingAccount account;
    private final Consumer<String> warn;
    private final Stopwatch waiting = Stopwatch.createUnstarted();
    private final Set<String> problems = new LinkedHashSet<>();
    private TokenUsage tokens = TokenUsage.NONE;
    private boolean cutShort;
    private int requests;
    private int blankAnswers;

    MeteredClient(PromptResponder responder, SpendingAccount account, Consumer<String> warn) {
        this.responder = responder;
        this.account = account;
        this.warn = warn;
    }

    Optional<Reply> ask(Prompt prompt) {
        Optional<String> closed = account.stopReason();
        if (closed.isPresent()) {
            cutShort = true;
            note("it was asked no more, since " + closed.get());
            return Optional.empty();
        }
        requests++;
        waiting.start();
        try {
            return Optional.of(charged(prompt, responder.ask(prompt)));
        } catch (NoReply failure) {
            account.record(failure);
            blank(failure.getMessage());
            return Optional.empty();
        } finally {
            waiting.stop();
        }
    }

    boolean wasCutShort() {
        return cutShort;
    }

    /** Records that the last request gave nothing usable. */
    void blank(String why) {
        blankAnswers++;
        note(why);
    }

    ModelSpending spending(List<String> otherProblems) {
        return new ModelSpending(
                requests,
                blankAnswers,
                tokens.input(),
                tokens.output(),
                tokens.reasoning(),
                waiting.elapsed().toMillis() / 1e3,
                account.cost(tokens),
                ImmutableList.copyOf(Iterables.concat(otherProblems, problems)));
    }

    private Reply charged(Prompt prompt, Reply reply) {
        TokenUsage charged = reply.tokens();
        if (charged.total() == 0) {
            note("it reported no token counts, so they are estimates");
            charged = TokenUsage.estimate(prompt, reply.text());
        }
        tokens = tokens.plus(charged);
        account.charge(charged);
        return reply;
    }

    private void note(String problem) {
        if ((problems.size() < MAX_PROBLEMS || account.stopReason().isPresent()) && problems.add(problem)) {
            warn.accept(problem);
        }
    }
}
