package dev.sqlverdict.engine;

import dev.sqlverdict.evidence.Evidence;
import dev.sqlverdict.failure.Failure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The database raised an error for one statement. The message is the engine's own, and may quote data. */
public final class StatementFailure extends Failure {
    private static final long serialVersionUID = 1;

    private final String sqlState;

    private final @Nullable String raised;

    public StatementFailure(String message, String sqlState, @Nullable Throwable cause) {
        this(message, sqlState, null, cause);
    }

    public StatementFailure(String message, String sqlState, @Nullable String raised, @Nullable Throwable cause) {
        super(message, cause);
        this.raised = raised;
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }

    /** Returns the message, detail and hint of an error that the user's own code raised. Empty for the engine's. */
    public Optional<String> raised() {
        return Optional.ofNullable(raised);
    }

    /** Returns the evidence against the proposal that raised this. A lack of disk or memory is not its fault. */
    public Evidence evidence() {
        return Evidence.halted(
                sqlState.startsWith("53")
                        ? new Evidence.Halt.CutShort("the sandbox ran short: " + getMessage())
                        : new Evidence.Halt.Failed(getMessage(), sqlState));
    }

    public boolean timedOut() {
        return sqlState.equals("57014");
    }
}
