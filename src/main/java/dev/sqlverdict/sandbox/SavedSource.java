package dev.sqlverdict.sandbox;

import dev.sqlverdict.failure.Failure;
import java.util.Locale;

/**
 * Names a source, and records what its owner allows.
 *
 * @param address a URL without a password, or a file's absolute path
 * @param rung the most that a sandbox or a snapshot may hold
 */
public record SavedSource(String name, String address, Rung rung, Exposure exposure) {
    /** Whether a model may see values from the source. */
    public enum Exposure {
        MASKED,
        OPEN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Refuses a rung above the allowed one. */
    public void permit(Rung wanted) {
        if (wanted.compareTo(rung) > 0) {
            throw new Failure(
                    "source %s allows %s data, not %s; its owner can allow that with: sqlverdict source set %1$s --data %3$s"
                            .formatted(name, rung, wanted));
        }
    }
}
