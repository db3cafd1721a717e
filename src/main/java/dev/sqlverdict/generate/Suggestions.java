package dev.sqlverdict.generate;

import dev.sqlverdict.catalog.DataType;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import java.util.List;
import java.util.Set;

/** Suggests values of a type that may satisfy an expression or narrowly fail it, the most promising first. */
public final class Suggestions {
    private Suggestions() {}

    public static List<String> of(DataType type, List<Expr> expressions, Dialect dialect, Calculator calculator) {
        return Candidates.of(
                type,
                expressions.stream()
                        .map(tree -> Hint.of(
                                tree, Set.of(), operand -> calculator.value(TableExpressions.print(operand, dialect))))
                        .toList());
    }
}
