package dev.sqlverdict.failure;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The call or its input is wrong, or the work cannot be done. The message is one line that names the cause. */
public class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
