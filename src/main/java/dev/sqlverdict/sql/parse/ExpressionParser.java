package dev.sqlverdict.sql.parse;

import static java.util.Map.entry;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** Parses the operators of an expression, and groups them as the dialect does. */
final class ExpressionParser {
    private static final Operator CAST = Operator.of("::");
    /** The operators that are words. Each is listed before any shorter one that it starts with. */
    private static final String[] WORD_OPERATORS = """
            OR, AND, IS NOT DISTINCT FROM, IS DISTINCT FROM, IS NOT, IS, ISNULL, NOTNULL, NOT NULL, NOT IN, IN,
            NOT BETWEEN SYMMETRIC, BETWEEN SYMMETRIC, NOT BETWEEN, BETWEEN, NOT LIKE, LIKE, NOT ILIKE, ILIKE,
            NOT SIMILAR TO, SIMILAR TO, NOT GLOB, GLOB, NOT REGEXP, REGEXP, NOT MATCH, MATCH, AT TIME ZONE, AT LOCAL,
            COLLATE, OVERLAPS""".split(",\\s");

    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            entry("!=", "<>"),
            entry("~~", "LIKE"),
            entry("~~*", "ILIKE"),
            entry("!~~", "NOT LIKE"),
            entry("!~~*", "NOT ILIKE"),
            entry("ISNULL", "IS"),
            entry("NOTNULL", "IS NOT"),
            entry("NOT NULL", "IS NOT"),
            entry("AT LOCAL", "AT"));
    /** The words that may follow IS in PostgreSQL, besides NULL, TRUE and FALSE. */
    private static final Set<String> PROPERTIES =
            Functions.words("unknown document normalized nfc nfd nfkc nfkd json value scalar array object");

    private final TokenStream in;
    private final Precedence precedence;
    private final OperandParser operands;

    ExpressionParser(TokenStream in, QueryParser queries) {
        this.in = in;
        precedence = Precedence.of(in.dialect());
        operands = new OperandParser(in, this, queries);
    }

    OperandParser operands() {
        return operands;
    }

    Expr expression() {
        return parseAbove(Precedence.LOWEST);
    }

    List<Expr> list() {
        return in.list(this::expression);
    }

    /** Parses the keyword and its condition into conjuncts, or returns none if the keyword does not come next. */
    List<Expr> conditionAfter(String keyword) {
        return in.accept(keyword) ? expression().conjuncts() : List.of();
    }

    /** Parses an expression that ends before any comparison or other test. */
    Expr value() {
        return parseAbove(precedence.tests());
    }

    /** Parses ORDER BY, or returns no keys if it does not come next. */
    List<SortKey> orderBy(Supplier<Expr> key) {
        return in.accept("ORDER BY") ? in.list(() -> in.spanned(() -> sortKey(key.get()))) : List.of();
    }

    SortKey sortKey(Expr key) {
        String direction = in.accept("USING") ? "USING " + symbol() : in.acceptAny("ASC", "DESC");
        return new SortKey(key, (direction + " " + in.acceptAny("NULLS FIRST", "NULLS LAST")).strip());
    }

    /** Parses the operators that bind more tightly than the floor. An expression that nests too deeply is opaque. */
    private Expr parseAbove(int floor) {
        return in.nested(() -> {
            int start = in.position();
            Expr left = in.spanned(this::prefixed);
            boolean tooHigh = false;
            while (true) {
                tooHigh |= in.isTooHigh(left);
                int before = in.position();
                String written = symbol();
                Operator operator = Operator.of(SYNONYMS.getOrDefault(written, written));
                // Only the spelling of ~~ is that of LIKE. It binds as any other symbol does.
                int level = written.isEmpty()
                        ? Precedence.LOWEST
                        : precedence.infix(written.contains("~~") ? Operator.of(written) : operator);
                if (level <= floor) {
                    in.moveTo(before);
                    return tooHigh ? opaqueInParentheses(start) : left;
                }
                left = in.spanning(start, operation(tooHigh ? Constant.NULL : left, written, operator, level));
            }
        });
    }

    private Expr opaqueInParentheses(int start) {
        Expr.Opaque whole = in.opaqueFrom(start);
        return in.spanning(start, new Expr.Opaque("(" + whole.sql() + ")", whole.names(), List.of()));
    }

    /** Reads an operator, or returns the empty string if none comes next. */
    private String symbol() {
        int start = in.position();
        if (in.peek().kind() == Token.Kind.OPERATOR && !in.sees("=>")) {
            String symbol = in.next().text();
            return in.isSqlite() && symbol.equals("==") ? "=" : symbol;
        } else if (in.sees("OPERATOR (")) {
            in.moveTo(in.after(start + 1));
            return "OPERATOR" + in.textFrom(start + 1);
        }
        return in.peek().kind() == Token.Kind.WORD && (in.peek().isAny("isnull", "notnull") || !in.seesLastWordOfItem())
                ? in.acceptAny(WORD_OPERATORS)
                : "";
    }

    private Expr prefixed() {
        if (in.accept("NOT")) {
            return new Prefix(Operator.NOT, parseAbove(precedence.prefix(Operator.NOT)));
        } else if ((in.peek().kind() == Token.Kind.OPERATOR && !in.peek().isAny("*", "/", "=", "<", ">", "::", "=>"))
                || in.sees("OPERATOR (")) {
            Operator operator = Operator.of(symbol());
            return new Prefix(operator, parseAbove(precedence.prefix(operator)));
        }
        return operands.operand();
    }

    private Expr operation(Expr left, String written, Operator operator, int level) {
        int start = in.position();
        if (written.endsWith("NULL")) {
            return new Infix(left, operator, Constant.NULL);
        } else if (written.equals("AT LOCAL")) {
            return new Infix(left, operator, new Constant("LOCAL", Types.UNKNOWN));
        } else if (operator.kind() == Operator.Kind.LOGICAL) {
            List<Expr> all = Expr.concat(List.of(left), in.separated(operator.symbol(), () -> parseAbove(level)));
            return operator.equals(Operator.AND) ? Expr.and(all) : Expr.or(all);
        } else if (operator.kind() == Operator.Kind.RANGE) {
            in.accept("ASYMMETRIC");
            Expr low = parseAbove(precedence.infix(Operator.AND));
            in.expect("AND");
            return new Between(left, operator, low, parseAbove(level));
        } else if (operator.kind() == Operator.Kind.MEMBERSHIP) {
            return new Infix(left, operator, in.spanned(operands::set));
        } else if (operator.equals(CAST)) {
            return operands.castOf(left, true);
        } else if (operator.equals(Operator.COLLATE)) {
            in.dottedName();
            return new Infix(left, operator, new Constant(in.textFrom(start), Types.UNKNOWN));
        } else if (operator.is(Operator.IS, Operator.IS_NOT) && !in.isSqlite()) {
            return new Infix(left, operator, property());
        } else if (!in.isSqlite()
                && in.peek().isAny("any", "some", "all")
                && in.peek(1).is("(")) {
            return quantified(
                    left, operator.over(in.next().is("all") ? Operator.Quantifier.ALL : Operator.Quantifier.ANY));
        }
        Expr right = parseAbove(level);
        if (operator.kind() == Operator.Kind.PATTERN && in.accept("ESCAPE")) {
            right = in.spanning(start, new Infix(right, Operator.ESCAPE, parseAbove(level)));
        }
        return new Infix(left, operator, right);
    }

    private Expr property() {
        if (in.peek().isAny("null", "true", "false")) {
            return in.spanned(operands::operand);
        }
        List<String> words = new ArrayList<>();
        while (in.peek().kind() == Token.Kind.WORD
                && PROPERTIES.contains(in.peek().name())) {
            words.add(Ascii.toUpperCase(in.next().text()));
        }
        in.require(!words.isEmpty());
        words.add(in.acceptAny("WITH UNIQUE KEYS", "WITH UNIQUE", "WITHOUT UNIQUE KEYS", "WITHOUT UNIQUE"));
        return new Constant(String.join(" ", words).strip(), Types.UNKNOWN);
    }

    /** Parses the operand after ANY or ALL: a subquery, or a {@link Row} that holds the array. */
    private Expr quantified(Expr left, Operator operator) {
        Expr set = in.spanned(operands::set);
        if (set instanceof Subquery
                && operator.is(Operator.EQUAL_ANY, Operator.NOT_EQUAL.over(Operator.Quantifier.ALL))) {
            return new Infix(left, operator.isNegative() ? Operator.NOT_IN : Operator.IN, set);
        }
        return new Infix(left, operator, set);
    }
}
