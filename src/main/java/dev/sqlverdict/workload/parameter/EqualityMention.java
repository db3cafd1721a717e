package dev.sqlverdict.workload.parameter;

import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.List;

/** A place where a statement compares a name with one literal or placeholder. */
record EqualityMention(String name, Constant constant, SqlTree.Span span) {
    /** Reads {@code name = 5}, {@code 5 = name} and {@code name IN (5)}, with or without casts. */
    static List<EqualityMention> all(String sql, Dialect dialect) {
        SqlTree tree = SqlParser.statementOrOpaque(sql, dialect);
        List<EqualityMention> all = new ArrayList<>();
        for (Infix infix : tree.root().all(Infix.class)) {
            for (Restriction test : Restriction.readings(infix)) {
                if (test.operator().is(Operator.EQUAL, Operator.IN)
                        && test.values().size() == 1
                        && Types.withoutCasts(test.operand()) instanceof ColumnName column
                        && Types.withoutCasts(test.values().get(0)) instanceof Constant constant) {
                    tree.span(constant).ifPresent(span -> all.add(new EqualityMention(column.name(), constant, span)));
                }
            }
        }
        return all;
    }

    /** The constant's value in the call, without quotes. */
    String value(Call call, Dialect dialect) {
        String given = call.values().get(constant.sql());
        List<Constant> parts =
                given == null ? List.of() : SqlParser.expression(given, dialect).all(Constant.class);
        return (parts.isEmpty() ? constant : parts.get(0)).value();
    }
}
