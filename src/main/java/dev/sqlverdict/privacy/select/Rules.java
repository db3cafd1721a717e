package dev.sqlverdict.privacy.select;

import dev.sqlverdict.privacy.select.Trace.Mark;
import java.util.List;

/**
 * Decides what an agent's SELECT may do with a value.
 *
 * @param forbidsGuesses whether the masked rows are the source's real rows
 */
record Rules(boolean masked, boolean forbidsGuesses) {
    /** Traces an operation that combines its operands, and whose result holds something of each. */
    Trace mix(List<Trace> operands) {
        return mixed(Trace.of(operands));
    }

    Trace mixed(Trace trace) {
        return forbidsGuesses && trace.mixesHiddenWithKnown() ? trace.with(Mark.PROBE) : trace;
    }

    /** Refuses a probe as a value that decides an order, a group, a NULL or an error. */
    Trace observe(Trace trace) {
        if (trace.has(Mark.PROBE)) {
            throw Withheld.refused(
                    "this copy holds real rows, so a column or a token may be compared, sorted or grouped only with tokens that were shown to you, not with a constant of your own or a count");
        }
        return trace;
    }

    /** Traces a comparison of the operands, and refuses it if it could confirm a guess. */
    Trace compare(List<Trace> operands) {
        return observe(mix(operands));
    }

    /** Refuses a hidden value as a number whose size shows in the result, such as a LIMIT. */
    void reveal(Trace trace) {
        if (masked && trace.isHidden()) {
            throw Withheld.refused("a LIMIT, an OFFSET, or a window's size must be a plain number");
        }
    }
}
