package dev.sqlverdict.sandbox;

import java.util.Locale;

/** What a sandbox may hold, from least to most revealing. */
public enum Rung {
    /** Generated rows in the source's structure. */
    SYNTHETIC,
    /** Generated rows with the source's volumes and distributions. */
    SHAPED,
    /** The source's own rows. */
    REAL;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
