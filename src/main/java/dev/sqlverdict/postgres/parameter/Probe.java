package dev.sqlverdict.postgres.parameter;

import dev.sqlverdict.engine.ParameterReader;
import java.util.List;

/**
 * How to read a use's cell from a row.
 *
 * @param use its operand is SQL over the mentions
 * @param candidates SQL for a text array, over {@link Candidates#VALUE}
 */
record Probe(ParameterReader.Use use, String candidates, List<MarkedPlan.Mention> mentions) {
    String operand() {
        return use.operand();
    }
}
