package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Bracketed;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Restates unusual comparisons with a column on the left of a plain operator. The result is never run. */
final class ComparisonForms implements Mapper {
    @Override
    public Node apply(Node original) {
        Node node = original.map(this);
        if (node instanceof Constant constant) {
            // Uses are told apart by identity, and a subquery's placeholder may now stand in several places.
            return new Constant(constant.sql(), constant.type(), constant.form(), constant.value());
        } else if (node instanceof Between range) {
            Expr plain = new Between(range.subject(), Operator.BETWEEN, range.low(), range.high());
            return range.operator().isNegative() ? plain.not() : plain;
        }
        return node instanceof Infix infix
                ? restated(new Infix(infix.left(), infix.operator().withoutSchema(), infix.right()))
                : node;
    }

    private static Expr restated(Infix infix) {
        Expr left = infix.left();
        Expr right = infix.right();
        if (infix.isComparison() && left instanceof Row first && right instanceof Row second) {
            // The first columns decide the order of two rows, so the others may as well be equal.
            return Expr.and(IntStream.range(
                            0, Math.min(first.values().size(), second.values().size()))
                    .mapToObj(index -> new Infix(
                            first.values().get(index),
                            index == 0 ? infix.operator() : Operator.EQUAL,
                            second.values().get(index)))
                    .toList());
        } else if (infix.is(Operator.EQUAL) && isList(right)) {
            return right instanceof Expr.Call unnest
                    ? restated(new Infix(left, Operator.EQUAL_ANY, new Row(unnest.arguments())))
                    : new Infix(left, Operator.IN, right);
        } else if (infix.is(Operator.EQUAL) && isList(left)) {
            return restated(new Infix(/* left= */ right, Operator.EQUAL, /* right= */ left));
        } else if (!left.inputs().isEmpty() || right.inputs().isEmpty()) {
            return infix;
        } else if (infix.is(Operator.EQUAL_ANY) && right instanceof Row array) {
            return new Infix(array.values().get(0), Operator.of("@>"), new Bracketed("ARRAY[", List.of(left), "]"));
        }
        // Either operand of these can be given a value from the other.
        boolean eitherWay = Set.of("%", "<%", "%>", "<->", "<=>", "<#>", "<<=", ">>=")
                .contains(infix.operator().symbol());
        return eitherWay ? new Infix(/* left= */ right, infix.operator(), /* right= */ left) : infix;
    }

    /** Whether it is what {@link ColumnOrigins} gives for a column that lists values. */
    private static boolean isList(Expr expr) {
        return expr instanceof Row || (expr instanceof Expr.Call call && call.is("unnest"));
    }
}
