package dev.sqlverdict.app.assistant;

import dev.sqlverdict.sandbox.Rung;
import org.jspecify.annotations.Nullable;

/**
 * Records what the owner allows on one source at one moment.
 *
 * @param name the source's name, if it is a saved source
 * @param db the value for {@link Target#db()}
 * @param saved the source's address, if it is a saved source
 * @param given whether it is the source that the command line names
 */
record SourceGrant(
        String id,
        @Nullable String name,
        @Nullable String db,
        @Nullable String saved,
        boolean given,
        Rung rung,
        boolean open) {
    /** Leaves out the address, which may hold a password. */
    @Override
    public String toString() {
        return id;
    }
}
