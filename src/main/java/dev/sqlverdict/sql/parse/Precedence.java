package dev.sqlverdict.sql.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Junction;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Operator;
import java.util.HashMap;
import java.util.Map;

/** The precedence of a dialect's operators. A higher level binds more tightly, and each level groups from the left. */
final class Precedence {
    /** Below every operator. */
    static final int LOWEST = 0;
    /** Above every operator. */
    static final int ATOM = 100;

    /** The level of any operator that the table does not list. */
    private static final String OTHER = "OTHER";
    /** The level of a sign before a number. */
    private static final String SIGN = "SIGN";

    private static final Precedence POSTGRESQL = new Precedence(
            "OR",
            "AND",
            "NOT",
            "IS",
            "= <> < <= > >=",
            "BETWEEN IN LIKE ILIKE SIMILAR OVERLAPS",
            "ESCAPE",
            OTHER,
            "+ -",
            "* / %",
            "^",
            "AT",
            "COLLATE",
            SIGN,
            "::");
    private static final Precedence SQLITE = new Precedence(
            "OR",
            "AND",
            "NOT",
            "IS = <> BETWEEN IN LIKE GLOB REGEXP MATCH",
            "< <= > >=",
            "ESCAPE",
            "& | << >>",
            "+ -",
            "* / %",
            "|| -> ->>",
            "COLLATE",
            SIGN);

    private final Map<String, Integer> levels = new HashMap<>();

    private Precedence(String... loosestFirst) {
        for (int index = 0; index < loosestFirst.length; index++) {
            for (String symbol : Splitter.on(' ').split(loosestFirst[index])) {
                levels.put(symbol, index + 1);
            }
        }
    }

    static Precedence of(Dialect dialect) {
        return dialect == Dialect.SQLITE ? SQLITE : POSTGRESQL;
    }

    /** The level of an operator that follows an operand, or {@link #LOWEST} if the dialect lacks it. */
    int infix(Operator operator) {
        if (operator.equals(Operator.SUBSCRIPT)) {
            return ATOM;
        }
        String symbol = operator.symbol();
        String word = Splitter.on(' ')
                .split(symbol.startsWith("NOT ") ? symbol.substring("NOT ".length()) : symbol)
                .iterator()
                .next();
        boolean definable = !Character.isLetter(word.charAt(0)) || word.startsWith("OPERATOR");
        return levels.getOrDefault(word, definable ? levels.getOrDefault(OTHER, LOWEST) : LOWEST);
    }

    int prefix(Operator operator) {
        if (operator.equals(Operator.NOT)) {
            return infix(operator);
        }
        return operator.is(Operator.PLUS, Operator.MINUS) ? sign() : levels.getOrDefault(OTHER, sign());
    }

    int sign() {
        return requireNonNull(levels.get(SIGN));
    }

    /** The highest level of the operators that test their operands. */
    int tests() {
        return infix(Operator.ESCAPE) - 1;
    }

    /** The level of the expression's outermost operator. */
    int level(Expr expr) {
        if (expr instanceof Infix infix) {
            return infix.operator().kind() == Operator.Kind.ARGUMENT ? LOWEST : infix(infix.operator());
        } else if (expr instanceof Junction junction) {
            return infix(junction.operator());
        } else if (expr instanceof Prefix prefix) {
            return prefix(prefix.operator());
        } else if (expr instanceof Constant constant && constant.sql().startsWith("-")) {
            return sign();
        }
        return expr instanceof Between between ? infix(between.operator()) : ATOM;
    }
}
