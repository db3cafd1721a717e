package dev.sqlverdict.verify.witness;

import dev.sqlverdict.engine.StatementFailure;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Classifies the errors that statements raise on generated databases. */
final class ErrorMeaning {
    private static final Set<String> DATE_OVERFLOWS = Set.of("22008", "22015");

    private ErrorMeaning() {}

    /** Compares SQLSTATEs and the messages of a RAISE. The engine's own wording may vary, and is ignored. */
    static boolean areAlike(StatementFailure one, StatementFailure other) {
        return one.sqlState().equals(other.sqlState()) && one.raised().equals(other.raised());
    }

    static String text(StatementFailure failure) {
        return failure.raised().orElseGet(failure::getMessage);
    }

    static boolean isDateOverflow(StatementFailure failure) {
        return failure.raised().isEmpty() && DATE_OVERFLOWS.contains(failure.sqlState());
    }

    /** Whether the engine found a value unfit, or too large to work with. */
    static boolean isOutOfRange(@Nullable StatementFailure failure) {
        return failure != null
                && failure.raised().isEmpty()
                && (failure.sqlState().startsWith("22") || failure.sqlState().startsWith("5"));
    }
}
