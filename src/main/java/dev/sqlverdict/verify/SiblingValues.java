package dev.sqlverdict.verify;

import dev.sqlverdict.analysis.FixedValues;
import dev.sqlverdict.analysis.SoughtValue;
import dev.sqlverdict.analysis.UsedTerms;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.Sandbox;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.ValueVariation;
import dev.sqlverdict.workload.parameter.VariationFinder;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Keeps an index from being fitted to one year, store, tenant or name. Unless a constant in it is {@linkplain FixedValues fixed},
 * a statement that uses the index has to keep its gain with other values of that column.
 */
final class SiblingValues {
    private final Sandbox sandbox;
    private final ExecutionCache executions;
    private final IndexUsage usage;
    private final TrialRunner trials;
    private final Set<Change.AddIndex> passed = new HashSet<>();

    SiblingValues(Sandbox sandbox, ExecutionCache executions, IndexUsage usage, TrialRunner trials) {
        this.sandbox = sandbox;
        this.executions = executions;
        this.usage = usage;
        this.trials = trials;
    }

    /** Throws a {@link Refusal} if the built index serves only the values that it names. The refusal holds no value of the data. */
    void check(Change.AddIndex index, Collection<Statement> statements, Proposal whole) {
        if (passed.contains(index)) {
            return;
        }
        List<SoughtValue> samples = FixedValues.samplesIn(index.definition(), sandbox.catalog());
        for (Column column :
                samples.stream().map(SoughtValue::column).distinct().toList()) {
            List<SoughtValue> sought = samples.stream()
                    .filter(each -> each.column().equals(column))
                    .toList();
            boolean justified = statements.stream()
                    .filter(statement -> usage.needed(statement, whole).contains(index))
                    .anyMatch(statement -> sought.stream().allMatch(each -> neverVaries(each, statement))
                            || keepsGain(statement, index, sought, whole));
            if (!justified) {
                throw new Refusal(
                        "the index compares %s with a constant, and no query gains from it with another value, so it fits one"
                                + " id, year, tenant or name: make the column a key instead. An index may name a boolean, an"
                                + " enum, a rare status, or a constant that never varies in a long log",
                        Quoting.identifier(column.name()));
            }
        }
        passed.add(index);
    }

    /** Reading a log turns each constant that varies into a placeholder, so a remaining constant never varied. */
    private boolean neverVaries(SoughtValue sought, Statement statement) {
        return FixedValues.isFixedByLog(sought, statement.loggedCalls())
                && UsedTerms.in(statement.parsed(sandbox.catalog().dialect()).root())
                        .literals()
                        .contains(sought.value());
    }

    /** Whether the plans for other values use the index. The first is also timed, since it may read all of it. */
    private boolean keepsGain(Statement statement, Change.AddIndex index, List<SoughtValue> sought, Proposal whole) {
        Table table = sandbox.catalog().table(index.definition().table()).orElseThrow();
        Call call = statement.calls(whole).get(0);
        // A plan that reads a partial index leaves out the conditions that its predicate implies.
        sandbox.stage().putInForce(Set.of());
        try {
            List<ValueVariation> siblings = new VariationFinder(sandbox.runner(), sandbox.accesses(), sandbox.catalog())
                    .siblings(
                            statement,
                            table,
                            sought.get(0).column(),
                            sought.stream().map(SoughtValue::value).toList());
            return !siblings.isEmpty()
                    && siblings.stream()
                            .allMatch(sibling -> usage.uses(
                                    executions.of(sibling.apply(call), whole).plan(), index))
                    && VerdictRules.gains(trials.forGain(
                            statement, siblings.get(0).apply(call), whole.without(List.of(index)), whole));
        } catch (StatementFailure cannotTakeAnotherValue) {
            return false;
        }
    }
}
