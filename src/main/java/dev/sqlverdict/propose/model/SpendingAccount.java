package dev.sqlverdict.propose.model;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tracks what one model or agent has spent during a command, and decides whether it may be asked again. */
public final class SpendingAccount {
    private static final int MAX_FAILURES_IN_A_ROW = 2;

    /** The prices of a million tokens, in the user's currency. */
    public record Prices(double input, double output) {
        double of(TokenUsage tokens) {
            return (tokens.input() * input + tokens.output() * output) / 1e6;
        }
    }

    private final @Nullable Prices prices;
    private final long maxTokens;
    private final double maxCost;
    private TokenUsage spent = TokenUsage.NONE;
    private int failuresInARow;
    private @Nullable String giveUpReason;

    /** The caps are checked before each request, so the last request may exceed them. */
    public SpendingAccount(@Nullable Prices prices, long maxTokens, double maxCost) {
        this.prices = prices;
        this.maxTokens = maxTokens;
        this.maxCost = maxCost;
    }

    /** Returns the reason why no more requests may be sent, if there is one. */
    Optional<String> stopReason() {
        if (spent.total() >= maxTokens) {
            return Optional.of("it reached the cap of --max-tokens");
        } else if (prices != null && prices.of(spent) >= maxCost) {
            return Optional.of("it reached the cap of --max-cost");
        }
        return Optional.ofNullable(giveUpReason);
    }

    void charge(TokenUsage tokens) {
        spent = spent.plus(tokens);
        failuresInARow = 0;
    }

    void record(NoReply failure) {
        if (failure.reach() == NoReply.Reach.PERMANENT) {
            giveUpReason = failure.getMessage();
        } else if (failure.reach() == NoReply.Reach.TRANSIENT && ++failuresInARow >= MAX_FAILURES_IN_A_ROW) {
            giveUpReason = MAX_FAILURES_IN_A_ROW + " requests in a row failed";
        }
    }

    @Nullable
    Double cost(TokenUsage tokens) {
        return prices == null ? null : prices.of(tokens);
    }
}
