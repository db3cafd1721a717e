package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import java.util.List;
import java.util.Set;

/** Suggests values of a type that may satisfy an expression or narrowly fail it, the most promising first. */
public final class SuggestedValues {
    private SuggestedValues() {}

    public static List<String> of(
            DataType type, List<Expr> expressions, Dialect dialect, ExpressionCalculator calculator) {
        return CandidateValues.of(
                type,
                expressions.stream()
                        .map(tree -> ValueHint.of(
                                tree, Set.of(), operand -> calculator.value(TableExpressions.print(operand, dialect))))
                        .toList());
    }
}
