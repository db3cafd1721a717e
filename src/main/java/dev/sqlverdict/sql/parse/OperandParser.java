package dev.sqlverdict.sql.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Longs;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Bracketed;
import dev.sqlverdict.sql.ast.Expr.Case;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.FieldAccess;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Expr.SubPlan;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Types;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses what stands between operators: constants, columns, calls, CASE and all that is in brackets. */
record OperandParser(TokenStream in, ExpressionParser expressions, QueryParser queries) {
    private static final Map<String, String> KEYWORD_TYPES = ImmutableMap.<String, String>builder()
            .put("NULL", Types.UNTYPED)
            .put("TRUE", "bool")
            .put("FALSE", "bool")
            .put("DEFAULT", Types.UNKNOWN)
            .put("CURRENT_DATE", "date")
            .put("CURRENT_TIME", "timetz")
            .put("CURRENT_TIMESTAMP", "timestamptz")
            .buildOrThrow();
    private static final Map<String, String> POSTGRESQL_KEYWORD_TYPES = ImmutableMap.<String, String>builder()
            .put("LOCALTIME", "time")
            .put("LOCALTIMESTAMP", "timestamp")
            .put("SYSTEM_USER", "text")
            .putAll(Maps.toMap(
                    Functions.words("USER CURRENT_USER SESSION_USER CURRENT_ROLE CURRENT_SCHEMA CURRENT_CATALOG"),
                    word -> "name"))
            .buildOrThrow();
    /** No column or function has one of these names unless it is quoted. */
    private static final Set<String> RESERVED = Functions.words(
            "select from where group having order limit union intersect except into returning on using as when then else and or in is distinct all table");

    private static final String[] INTERVAL_FIELDS = {"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"};

    /**
     * Parses an operand with its subscripts and fields. Unknown syntax in parentheses makes the whole operand opaque.
     */
    Expr operand() {
        int start = in.position();
        Expr expr;
        try {
            expr = primary();
        } catch (TokenStream.SyntaxError unknown) {
            int opening = in.at(start).isName() ? start + 1 : start;
            if (!in.at(opening).is("(") || in.position() <= opening || in.position() >= in.after(opening)) {
                throw unknown;
            }
            in.moveTo(in.after(opening));
            while (!in.acceptAny("WITHIN GROUP", "FILTER", "OVER").isEmpty()) {
                in.next();
            }
            expr = in.opaqueFrom(start);
        }
        if (in.sees("[") && expr instanceof Infix element && element.is(Operator.SUBSCRIPT)) {
            // (a[1])[2] looks into an element, and a[1][2] into an array of two dimensions.
            expr = new Row(List.of(expr));
        }
        while (in.peek().isAny("[", ".")) {
            in.spanning(start, expr);
            expr = in.accept(".")
                    ? new FieldAccess(expr, nameOrStar())
                    : new Infix(expr, Operator.SUBSCRIPT, subscript());
        }
        return expr;
    }

    /** Parses the list or subquery after IN, ANY or ALL. SQLite also takes the name of a table or function there. */
    Expr set() {
        int start = in.position();
        if (in.isSqlite() && !in.sees("(")) {
            in.dottedName();
            skipParentheses();
            return in.opaqueFrom(start);
        }
        return queries.seesSubquery() ? Subquery.of(queries.subquery()) : row();
    }

    Row row() {
        return new Row(in.inParentheses(() -> in.atEnd() ? List.of() : expressions.list()));
    }

    /** Parses the type of a cast of the operand. */
    Cast castOf(Expr operand, boolean postfix) {
        int start = in.position();
        return new Cast(operand, type(), typeName(start), postfix);
    }

    /** Returns the short name of the type that was read since the start. An array's is unknown. */
    private String typeName(int start) {
        List<String> words = new ArrayList<>();
        for (int index = start; index < in.position(); index = in.after(index)) {
            if (in.at(index).is("[")) {
                return Types.UNKNOWN;
            } else if (in.at(index).isName()) {
                words.add(in.at(index).name());
            }
        }
        return Types.named(String.join(" ", words));
    }

    /** Reads the name of a type, and returns it as written. */
    private String type() {
        int start = in.position();
        if (in.isSqlite()) {
            while (in.seesName()) {
                in.next();
            }
            skipParentheses();
            return in.textFrom(start);
        }
        in.accept("NATIONAL");
        boolean interval = in.sees("INTERVAL");
        in.dottedName();
        in.acceptAny("PRECISION", "VARYING");
        skipParentheses();
        in.acceptAny("WITH TIME ZONE", "WITHOUT TIME ZONE");
        if (interval) {
            skipIntervalFields();
        }
        in.accept("ARRAY");
        while (in.sees("[")) {
            in.next();
        }
        return in.textFrom(start);
    }

    void skipParentheses() {
        if (in.sees("(")) {
            in.next();
        }
    }

    private void skipIntervalFields() {
        if (!in.acceptAny(INTERVAL_FIELDS).isEmpty()) {
            in.require(!in.accept("TO") || !in.acceptAny(INTERVAL_FIELDS).isEmpty());
            skipParentheses();
        }
    }

    private Expr primary() {
        int start = in.position();
        Token token = in.peek();
        String word = token.kind() == Token.Kind.WORD && !in.peek(1).is(".") ? Ascii.toUpperCase(token.text()) : "";
        String keywordType =
                KEYWORD_TYPES.getOrDefault(word, in.isSqlite() ? null : POSTGRESQL_KEYWORD_TYPES.get(word));
        if (token.is("(")) {
            return parenthesized();
        } else if ((token.isLiteral() && !(in.seesName() && in.peek(1).is(".")))
                || token.kind() == Token.Kind.PLACEHOLDER) {
            return literal();
        } else if (keywordType != null) {
            in.next();
            skipParentheses();
            return new Constant(word + in.textFrom(start + 1), keywordType);
        } else if (in.accept("CASE")) {
            return caseExpression();
        } else if (in.sees("EXISTS (") || in.sees("ARRAY (")) {
            in.next();
            return new Subquery(word, queries.subquery());
        } else if (in.sees("ARRAY [")) {
            in.next();
            return array("ARRAY[");
        } else if (in.accept("GROUPING SETS")) {
            return new Bracketed("GROUPING SETS (", row().values(), ")");
        } else if (in.sees("CAST (")) {
            in.next();
            return in.inParentheses(this::cast);
        } else if (!in.isSqlite()
                && in.sees("U &")
                && in.peek(2).start() == token.start() + 2
                && in.peek(2).text().matches("(?s)['\"].*")) {
            in.moveTo(start + (in.peek(3).is("uescape") ? 5 : 3));
            return in.opaqueFrom(start);
        } else if (in.accept("COLLATION FOR")) {
            in.next();
            return in.opaqueFrom(start);
        }
        in.require(!RESERVED.contains(Ascii.toLowerCase(word)));
        return typedLiteral().orElseGet(this::columnOrCall);
    }

    private Expr parenthesized() {
        int name = in.peek(1).is("hashed") ? 2 : 1;
        if (in.peek(name).isAny("SubPlan", "InitPlan")
                && in.peek(name + 1).kind() == Token.Kind.NUMBER
                && in.peek(name + 2).is(")")) {
            SubPlan plan =
                    new SubPlan(in.peek(name).text() + " " + in.peek(name + 1).text(), name == 2);
            in.next();
            return plan;
        }
        Expr set = set();
        return set instanceof Row row && row.values().size() == 1 ? row.values().get(0) : set;
    }

    private Expr literal() {
        int start = in.position();
        Token token = in.next();
        if (token.kind() == Token.Kind.NUMBER) {
            Long whole = wholeNumber(token.text());
            return constant(token, whole == null ? "numeric" : whole <= Integer.MAX_VALUE ? "int4" : "int8");
        }
        // PostgreSQL joins strings that only a line break separates.
        while (!in.isSqlite() && token.kind() == Token.Kind.STRING && in.peek().kind() == Token.Kind.STRING) {
            in.next();
        }
        return in.position() > start + 1 ? in.opaqueFrom(start) : constant(token, Types.UNTYPED);
    }

    static Constant constant(Token token, String type) {
        Constant.Form form =
                switch (token.kind()) {
                    case NUMBER -> Constant.Form.NUMBER;
                    case STRING -> Constant.Form.STRING;
                    case PLACEHOLDER -> Constant.Form.PLACEHOLDER;
                    default -> Constant.Form.KEYWORD;
                };
        return new Constant(token.text(), type, form, token.value());
    }

    /** Returns the value of an integer in any base, which may hold underscores, or null for any other text. */
    static @Nullable Long wholeNumber(String sql) {
        String digits = Ascii.toLowerCase(sql).replace("_", "");
        int radix = digits.startsWith("0x") ? 16 : digits.startsWith("0o") ? 8 : digits.startsWith("0b") ? 2 : 10;
        return Longs.tryParse(radix == 10 ? digits : digits.substring(2), radix);
    }

    /** Parses {@code DATE '2024-03-15'} and the like. pg_stat_statements writes {@code DATE $1}, which is a cast. */
    private Optional<Expr> typedLiteral() {
        int start = in.position();
        int last = start;
        while (in.at(last + 1).is(".")) {
            last += 2;
        }
        if (in.isSqlite() || !in.at(last).isName()) {
            return Optional.empty();
        }
        String type = type();
        if (in.peek().kind() != Token.Kind.STRING && !in.peek().text().matches("\\$\\d+")) {
            in.moveTo(start);
            return Optional.empty();
        }
        String typeName = typeName(start);
        int value = in.position();
        Constant constant = in.spanned(() -> constant(in.next(), Types.UNTYPED));
        if (typeName.equals("interval")) {
            skipIntervalFields();
        }
        String fields = Ascii.toUpperCase(in.textFrom(value + 1));
        return Optional.of(
                constant.isPlaceholder()
                        ? new Cast(constant, (type + " " + fields).strip(), typeName, false)
                        : new Constant(
                                (type + " " + constant.sql() + " " + fields).strip(),
                                typeName,
                                constant.form(),
                                constant.value()));
    }

    private Expr array(String opening) {
        in.expect("[");
        List<Expr> elements = in.atEnd()
                ? List.of()
                : in.list(() -> in.sees("[") ? in.nested(() -> array("[")) : expressions.expression());
        in.expect("]");
        return new Bracketed(opening, elements, "]");
    }

    /** Parses a subscript. A slice becomes opaque. */
    private Expr subscript() {
        int start = in.position();
        in.expect("[");
        if (!in.peek().text().startsWith(":")
                || (in.peek().kind() == Token.Kind.PLACEHOLDER && in.peek(1).is("]"))) {
            Expr index = expressions.expression();
            if (in.accept("]")) {
                return new Bracketed("[", List.of(index), "]");
            }
        }
        in.moveTo(in.after(start));
        return in.opaqueFrom(start);
    }

    private Expr cast() {
        Expr operand = expressions.expression();
        in.expect("AS");
        return castOf(operand, false);
    }

    private Expr caseExpression() {
        Expr subject = in.sees("WHEN") ? null : expressions.expression();
        List<Expr> tests = new ArrayList<>();
        List<Expr> results = new ArrayList<>();
        while (in.accept("WHEN")) {
            tests.add(expressions.expression());
            in.expect("THEN");
            results.add(expressions.expression());
        }
        Expr otherwise = in.accept("ELSE") ? expressions.expression() : Constant.NULL;
        in.expect("END");
        return new Case(subject, List.copyOf(tests), List.copyOf(results), otherwise);
    }

    private String nameOrStar() {
        return in.accept("*") ? "*" : in.name();
    }

    private Expr columnOrCall() {
        int start = in.position();
        List<String> parts = in.separated(".", this::nameOrStar);
        String last = parts.get(parts.size() - 1);
        if (!in.sees("(")) {
            return new ColumnName(parts.subList(0, parts.size() - 1), last, in.textFrom(start));
        }
        // A word stays bare even if it is a keyword, since quotes would turn syntax such as coalesce into a function's
        // name.
        boolean bare = parts.size() == 1 && in.at(start).kind() == Token.Kind.WORD;
        String quoted = parts.size() == 1
                ? in.textFrom(start)
                : parts.stream().map(Quoting::identifier).collect(joining("."));
        Expr.FunctionName function = new Expr.FunctionName(
                bare ? last : quoted, parts.size() > 1 ? parts.get(parts.size() - 2) : null, last);
        return in.nested(() -> new CallParser(in, expressions, queries).call(function));
    }
}
