package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Describes the full-size source of a sandbox that holds only a share of its rows.
 *
 * @param share that share, in words such as {@code 10%}
 * @param tables the filled tables, with their sizes on the source
 * @param statistics turns the sandbox's column statistics into the source's, in an administrator's session
 * @param sourcePlan describes the source's plan for a call, if the source was asked for it
 */
public record SampleScale(
        String share,
        List<SourceTable> tables,
        Consumer<Session> statistics,
        Function<Call, Optional<String>> sourcePlan) {
    /** Returns a phrase that says why times taken in the sandbox may not hold. */
    public String shortfall() {
        return "the sandbox holds only " + share + " of the source's rows";
    }
}
