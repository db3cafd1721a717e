package dev.sqlverdict.propose.index;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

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
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Token;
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
        // A write would store the NULL where it now fails.
        if (!hasDivision(statement.sql())
                || StatementKind.of(statement.parsed(subject.catalog().dialect())) == StatementKind.WRITE) {
            return List.of();
        }
        Set<String> columns = subject.profiles().stream()
                .flatMap(profile -> reader.read(profile.plan(), subject.catalog()).stream())
                .filter(access -> access.table().rows() >= Shortlist.MIN_ROWS)
                .flatMap(access -> access.conditions().stream().filter(each -> mayDivideByZero(each, access.table())))
                .flatMap(condition -> condition.columns().stream())
                .collect(toImmutableSet());
        String total = withTotalDivisions(statement.sql(), columns);
        return total.equals(statement.sql())
                ? List.of()
                : List.of(Proposal.of(new Change.Rewrite(statement.name(), total, WHY, List.of())));
    }

    private boolean mayDivideByZero(Condition condition, Table table) {
        IndexDefinition index = new IndexDefinition(
                table.name(), IndexDefinition.BTREE, List.of(condition.key()), List.of(), null, null);
        return hasDivision(condition.operand())
                && legalWrites.test(Change.AddIndex.of(index)).orElse(null) instanceof WriteHazard.RejectedRow row
                && row.sqlState().equals(DIVISION_BY_ZERO);
    }

    private static boolean hasDivision(String sql) {
        return Lexer.code(sql).stream().anyMatch(TotalDivisionProposer::divides);
    }

    private static boolean divides(Token token) {
        return token.isAny("/", "%");
    }

    /** Wraps each divisor that is one of the columns. It goes backwards, so that the places of earlier tokens stay right. */
    private static String withTotalDivisions(String sql, Set<String> columns) {
        StringBuilder text = new StringBuilder(sql);
        List<Token> tokens = Lexer.code(sql);
        for (int last = tokens.size() - 1; last > 0; last--) {
            Token column = tokens.get(last);
            int first = last;
            while (first > 2 && tokens.get(first - 1).is(".")) {
                first -= 2;
            }
            boolean whole = last == tokens.size() - 1 || !tokens.get(last + 1).isAny("(", "[", ".", "^");
            if (column.isName() && columns.contains(column.name()) && whole && divides(tokens.get(first - 1))) {
                text.insert(column.end(), ", 0)").insert(tokens.get(first).start(), "nullif(");
            }
        }
        return text.toString();
    }
}
