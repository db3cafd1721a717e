package dev.sqlverdict.workload;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.Plan;
import java.util.Collection;
import java.util.Map;

/** Changes one value in a statement, or in its rewrite, to another value that the data holds. */
public interface ValueVariation {
    /** The new value in words, such as {@code customer_id = 7}. */
    String label();

    Call apply(Call call);

    /** Whether the server would ever use this plan for the varied call, given the plans of the other calls. */
    default boolean occurs(Plan plan, Collection<Plan> others) {
        return true;
    }

    static String inWords(Map<String, String> values) {
        return values.entrySet().stream()
                .map(value -> value.getKey() + " = " + value.getValue())
                .collect(joining(", "));
    }
}
