package dev.sqlverdict.evidence;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests, tokens, time and money that a model or an agent has used.
 *
 * @param blankAnswers requests that gave nothing usable
 * @param outputTokens the reasoning tokens included
 * @param cost by the user's prices; absent without them
 * @param problems each kind of trouble once, as a sentence
 */
public record ModelSpending(
        int requests,
        int blankAnswers,
        long inputTokens,
        long outputTokens,
        long reasoningTokens,
        double seconds,
        @Nullable Double cost,
        List<String> problems) {
    public ModelSpending plus(ModelSpending other) {
        return new ModelSpending(
                requests + other.requests,
                blankAnswers + other.blankAnswers,
                inputTokens + other.inputTokens,
                outputTokens + other.outputTokens,
                reasoningTokens + other.reasoningTokens,
                seconds + other.seconds,
                cost == null || other.cost == null ? null : cost + other.cost,
                Stream.concat(problems.stream(), other.problems.stream())
                        .distinct()
                        .toList());
    }
}
