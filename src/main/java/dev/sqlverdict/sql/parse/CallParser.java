package dev.sqlverdict.sql.parse;

import com.google.common.base.Ascii;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.ast.Window;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses what follows a function's name: its arguments, WITHIN GROUP, FILTER and OVER. */
record CallParser(TokenStream in, ExpressionParser expressions, QueryParser queries) {
    private static final Map<String, String> TRIM_FUNCTIONS =
            Map.of("BOTH", "btrim", "LEADING", "ltrim", "TRAILING", "rtrim");
    private static final Set<String> WITH_KEYWORD_ARGUMENTS = Set.of("substring", "overlay");
    /** These functions stay opaque, since their arguments hold keywords that would be mistaken for columns. */
    private static final Set<String> OPAQUE = Functions.words(
            "normalize xmlelement xmlforest xmlpi xmlroot xmlparse xmlserialize xmlexists xmltable json_table");

    Call call(Expr.FunctionName function) {
        String written = function.sql();
        in.expect("(");
        in.require(in.isSqlite() || !OPAQUE.contains(written));
        String side = written.equals("trim") && !in.isSqlite() ? in.acceptAny("BOTH", "LEADING", "TRAILING") : "";
        String trim = TRIM_FUNCTIONS.get(side);
        Expr.FunctionName name = trim == null ? function : new Expr.FunctionName(trim, null, trim);
        boolean distinct = in.acceptAny("DISTINCT", "ALL").equals("DISTINCT");
        List<Expr> arguments = in.atEnd() ? List.of() : arguments(written);
        List<SortKey> order = expressions.orderBy(expressions::expression);
        in.expect(")");
        boolean withinGroup = in.accept("WITHIN GROUP");
        if (withinGroup) {
            order = in.inParentheses(() -> expressions.orderBy(expressions::expression));
        }
        List<Expr> filter = List.of();
        if (in.sees("FILTER (")) {
            in.next();
            filter = in.inParentheses(() -> expressions.conditionAfter("WHERE"));
        }
        Window window = null;
        if (!in.seesLastWordOfItem() && in.accept("OVER")) {
            window = in.sees("(") ? window() : queries.namedWindow();
        }
        return new Call(name, false, distinct, arguments, order, filter, window, withinGroup);
    }

    /** Parses a window's definition in parentheses, and fills in what it inherits from a named window. */
    Window window() {
        return in.spanned(() -> in.inParentheses(() -> {
            boolean extendsAnother = in.seesName() && !in.peek().isAny("partition", "order", "rows", "range", "groups");
            Window base = extendsAnother ? queries.namedWindow() : new Window(List.of(), List.of(), "");
            List<Expr> partition = in.accept("PARTITION BY") ? expressions.list() : base.partition();
            List<SortKey> order = Expr.concat(base.order(), expressions.orderBy(expressions::expression));
            int frame = in.position();
            in.require(in.atEnd() || in.peek().isAny("rows", "range", "groups"));
            while (!in.atEnd()) {
                in.next();
            }
            return new Window(partition, order, frame == in.position() ? base.frame() : in.textFrom(frame));
        }));
    }

    private List<Expr> arguments(String name) {
        if (in.accept("*")) {
            return List.of(Constant.STAR);
        } else if (name.equals("extract") && in.peek(1).is("from")) {
            Expr unit = in.spanned(() -> OperandParser.constant(in.next(), Types.UNKNOWN));
            in.next();
            return List.of(new Infix(unit, Operator.FROM, expressions.expression()));
        } else if (name.equals("position") && !in.isSqlite()) {
            Expr part = expressions.value();
            in.expect("IN");
            return List.of(new Infix(part, Operator.argument("IN"), expressions.value()));
        } else if (name.equals("trim")) {
            List<Expr> characters = in.sees("FROM") ? List.of() : expressions.list();
            return in.accept("FROM") ? Expr.concat(expressions.list(), characters) : characters;
        }
        return in.list(() -> in.spanned(() -> argument(name)));
    }

    private Expr argument(String function) {
        if (!in.isSqlite() && in.accept("VARIADIC")) {
            return new Prefix(Operator.argument("VARIADIC"), expressions.expression());
        } else if (in.peek(1).is("=>") || (in.peek(1).is(":") && in.peek(2).is("="))) {
            Expr parameter = new Constant(in.next().text(), Types.UNKNOWN);
            in.acceptAny("=>", ": =");
            return new Infix(parameter, Operator.argument("=>"), expressions.expression());
        }
        int start = in.position();
        Expr argument = expressions.expression();
        while (WITH_KEYWORD_ARGUMENTS.contains(function)
                && in.peek().isAny("from", "for", "placing", "similar", "escape")) {
            argument = in.spanning(
                    start,
                    new Infix(
                            argument,
                            Operator.argument(Ascii.toUpperCase(in.next().text())),
                            expressions.expression()));
        }
        return argument;
    }
}
