package dev.sqlverdict.postgres.run;

import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.proposal.Steps;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Gets one plan for a statement with its steps, or for a CALL, neither of which EXPLAIN takes. */
record Explaining(Session session, Steps steps, List<String> assigned) {
    /** Makes the temporary tables, and leaves them empty. */
    ExplainOutput plan() {
        return whole(
                "COSTS",
                step -> {
                    List<ExplainOutput> plans =
                            step.query().isEmpty() ? List.of() : List.of(explain(step.sql(), "COSTS"));
                    makeEmpty(session, step);
                    return plans;
                },
                () -> 0);
    }

    ExplainOutput analyze(String timing) {
        String options = "ANALYZE, BUFFERS, " + timing;
        return whole(
                options,
                step -> List.of(
                        step.query().isEmpty()
                                ? ExplainOutput.opaque("Step", step.sql(), blocks(step.sql()))
                                : explain(step.sql(), options)),
                () -> blocks(steps.last()));
    }

    static void makeEmpty(Session session, Steps.Step step) {
        if (step.creates() && !step.query().isEmpty()) {
            session.execute(step.sql() + "\nWITH NO DATA");
        } else if (step.creates()
                || SqlParser.statementOrOpaque(step.sql(), Dialect.POSTGRESQL).root() instanceof Command.CreateIndex) {
            session.execute(step.sql());
        }
    }

    private ExplainOutput whole(
            String options, Function<Steps.Step, List<ExplainOutput>> ofStep, Supplier<Number> blocksOfCall) {
        if (StatementKind.of(steps.last(), Dialect.POSTGRESQL) == StatementKind.CALL) {
            return ExplainOutput.opaque("Call", steps.last(), blocksOfCall.get().longValue());
        }
        List<ExplainOutput> parts = new ArrayList<>();
        steps.before().forEach(step -> parts.addAll(ofStep.apply(step)));
        parts.add(explain(steps.last(), options));
        return steps.any() ? ExplainOutput.inTurn(parts) : parts.get(0);
    }

    private long blocks(String sql) {
        Tally before = Tally.read(session);
        session.execute(sql);
        return Tally.read(session).since(before).blocks();
    }

    private ExplainOutput explain(String sql, String options) {
        return new ExplainOutput(session.text("EXPLAIN (VERBOSE, FORMAT JSON, " + options + ") " + sql), assigned);
    }
}
