package dev.sqlverdict.propose.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.analysis.IndexExpressions;
import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.AccessReader;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.evidence.WriteHazard;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.Subject;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Edits;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.verify.writes.LegalWrites;
import dev.sqlverdict.workload.Statement;
import java.util.List;
import java.util.Set;

/**
 * Rewrites a query whose filter divides by a column that may be zero, so that the quotient can be indexed without rejecting such rows.
 * The index rules then propose that index. The two texts differ only on rows for which the original raises an error.
 *
 * <pre>
 * WHERE total / qty = $1    WHERE total / nullif(qty, 0) = $1
 * </pre>
 */
public record TotalDivisionProposer(AccessReader reader, LegalWrites legalWrites) implements Proposer {
    private static final String DIVISION_BY_ZERO = "22012";
    private static final String WHY =
            "A zero divisor now gives NULL instead of an error, so an index on the quotient rejects no row.";

    @Override
    public List<Proposal> propose(Subject subject) {
        Statement statement = subject.statement();
        SqlTree tree = statement.parsed(subject.catalog().dialect());
        // A write would store the NULL where it now fails.
        if (divisors(tree.root()).isEmpty() || StatementKind.of(tree) == StatementKind.WRITE) {
            return List.of();
        }
        Set<String> columns = subject.profiles().stream()
                .flatMap(profile -> reader.read(profile.plan(), subject.catalog()).stream())
                .filter(access -> access.table().rows() >= Shortlist.MIN_ROWS)
                .flatMap(access -> access.conditions().stream()
                        .filter(each -> mayDivideByZero(each, access.table(), tree.dialect())))
                .flatMap(condition -> condition.columns().stream())
                .collect(toImmutableSet());
        String total = withTotalDivisions(tree, columns);
        return total.equals(statement.sql())
                ? List.of()
                : List.of(Proposal.of(new Change.Rewrite(statement.name(), total, WHY, List.of())));
    }

    private boolean mayDivideByZero(Condition condition, Table table, Dialect dialect) {
        IndexDefinition index = new IndexDefinition(
                table.name(), IndexDefinition.BTREE, List.of(condition.key()), List.of(), null, null);
        return !divisors(IndexExpressions.parse(condition.operand(), dialect)).isEmpty()
                && legalWrites.test(Change.AddIndex.of(index)).orElse(null) instanceof WriteHazard.RejectedRow row
                && row.sqlState().equals(DIVISION_BY_ZERO);
    }

    /** Without any casts around them. */
    private static List<Expr> divisors(Node node) {
        return node.all(Infix.class).stream()
                .filter(infix -> infix.is(Operator.DIVIDE, Operator.MODULO))
                .map(division -> uncast(division.right()))
                .toList();
    }

    private static Expr uncast(Expr expr) {
        return expr instanceof Expr.Cast cast && cast.postfix() ? uncast(cast.operand()) : expr;
    }

    /** Wraps each divisor that is one of the columns, and leaves the rest of the text as it was written. */
    private static String withTotalDivisions(SqlTree tree, Set<String> columns) {
        Edits edits = new Edits(tree.sql());
        for (Expr divisor : divisors(tree.root())) {
            if (divisor instanceof Expr.ColumnName column && columns.contains(column.name())) {
                tree.span(column)
                        .ifPresent(span -> edits.replace(span.start(), span.end(), "nullif(" + column.sql() + ", 0)"));
            }
        }
        return edits.result();
    }
}
