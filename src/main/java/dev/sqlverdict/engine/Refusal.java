package dev.sqlverdict.engine;

import dev.sqlverdict.failure.Failure;

/** A proposal holds something that is not allowed, or names something that does not exist. */
public final class Refusal extends Failure {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
        super(reason);
    }
}
