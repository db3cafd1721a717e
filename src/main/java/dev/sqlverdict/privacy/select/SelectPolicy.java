package dev.sqlverdict.privacy.select;

import dev.sqlverdict.privacy.select.ValueTrace.Mark;
import java.util.List;

/**
 * Decides what an agent's SELECT may do with a value.
 *
 * @param forbidsGuesses whether the masked rows are the source's real rows
 */
record SelectPolicy(boolean masked, boolean forbidsGuesses) {
    /** Traces an operation that combines its operands, and whose result holds something of each. */
    ValueTrace mix(List<ValueTrace> operands) {
        return mixed(ValueTrace.of(operands));
    }

    ValueTrace mixed(ValueTrace trace) {
        return forbidsGuesses && trace.mixesHiddenWithKnown() ? trace.with(Mark.PROBE) : trace;
    }

    /** Refuses a probe as a value that decides an order, a group, a NULL or an error. */
    ValueTrace observe(ValueTrace trace) {
        if (trace.has(Mark.PROBE)) {
            throw WithheldResult.refused(
                    "this copy holds real rows, so a column or a token may be compared, sorted or grouped only with tokens that were shown to you, not with a constant of your own or a count");
        }
        return trace;
    }

    /** Traces a comparison of the operands, and refuses it if it could confirm a guess. */
    ValueTrace compare(List<ValueTrace> operands) {
        return observe(mix(operands));
    }

    /** Refuses a hidden value as a number whose size shows in the result, such as a LIMIT. */
    void reveal(ValueTrace trace) {
        if (masked && trace.isHidden()) {
            throw WithheldResult.refused("a LIMIT, an OFFSET, or a window's size must be a plain number");
        }
    }
}
