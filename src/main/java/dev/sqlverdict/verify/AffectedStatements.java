package dev.sqlverdict.verify;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.workload.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the statements that a proposal may concern without looking at all the others, so that a large workload takes linear time. */
final class AffectedStatements {
    private final ExecutionCache executions;
    private final List<Statement> statements = new ArrayList<>();
    private final Map<String, Integer> byName = new HashMap<>();
    private final SetMultimap<Name, Integer> byTable = HashMultimap.create();

    AffectedStatements(ExecutionCache executions) {
        this.executions = executions;
    }

    void add(Statement statement) {
        int number = statements.size();
        statements.add(statement);
        byName.put(statement.name(), number);
        statement
                .calls(Proposal.NONE)
                .forEach(call -> executions.tables(call).forEach(table -> byTable.put(table, number)));
    }

    /** Returns candidates in workload order. Rewritten statements and replaced code may read any table. */
    List<Statement> of(Proposal proposal, Proposal whole) {
        if (!whole.all(Change.Replacement.class).isEmpty()) {
            return statements;
        }
        return Stream.concat(
                        whole.all(Change.Local.class).stream()
                                .flatMap(change -> Stream.ofNullable(byName.get(change.statement()))),
                        proposal.ddl().stream()
                                .flatMap(change -> change.target().stream())
                                .flatMap(table -> byTable.get(executions.root(table)).stream()))
                .distinct()
                .sorted()
                .map(statements::get)
                .toList();
    }
}
