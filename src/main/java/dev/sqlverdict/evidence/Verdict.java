package dev.sqlverdict.evidence;

import java.util.Locale;

/** The decision of the fixed rules on the evidence, with a reason that a developer can act on. */
public record Verdict(Kind kind, String reason) {
    /** The kinds are listed in the order in which the rules are tried. */
    public enum Kind {
        REFUSED,
        FAILED,
        DIFFERENT_RESULTS,
        REJECTS_WRITES,
        INDEX_UNUSED,
        NOT_FASTER,
        REGRESSES,
        INCONCLUSIVE,
        ACCEPTED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public boolean accepted() {
        return kind == Kind.ACCEPTED;
    }
}
