package dev.sqlverdict.evidence;

import org.jspecify.annotations.Nullable;

/**
 * Whether two statements returned the same result.
 *
 * @param detail what differed, why nothing can be said, or where no difference was found; it quotes no value of the data
 * @param witness the generated database that showed a difference
 */
public record ResultComparison(
        Outcome outcome, String detail, @Nullable Witness witness) {
    public enum Outcome {
        SAME,
        DIFFERENT,
        INCONCLUSIVE
    }

    /** Adds a difference in the columns to this comparison of the rows. */
    public ResultComparison withOtherColumns(String difference) {
        String link =
                switch (outcome) {
                    case SAME -> "; the rows agree: ";
                    case DIFFERENT -> "; the rows differ too: ";
                    case INCONCLUSIVE -> "; the rows could not be compared: ";
                };
        return new ResultComparison(Outcome.DIFFERENT, difference + link + detail, witness);
    }

    public static ResultComparison same(String detail) {
        return new ResultComparison(Outcome.SAME, detail, null);
    }

    public static ResultComparison different(String detail) {
        return new ResultComparison(Outcome.DIFFERENT, detail, null);
    }

    public static ResultComparison inconclusive(String detail) {
        return new ResultComparison(Outcome.INCONCLUSIVE, detail, null);
    }
}
