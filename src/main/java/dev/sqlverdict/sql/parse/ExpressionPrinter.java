package dev.sqlverdict.sql.parse;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Between;
import dev.sqlverdict.sql.ast.Expr.Bracketed;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Case;
import dev.sqlverdict.sql.ast.Expr.Cast;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.FieldAccess;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Junction;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Position;
import dev.sqlverdict.sql.ast.Expr.Prefix;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Expr.Row;
import dev.sqlverdict.sql.ast.Expr.SubPlan;
import dev.sqlverdict.sql.ast.Expr.Subquery;
import dev.sqlverdict.sql.ast.Expr.WholeRow;
import dev.sqlverdict.sql.ast.Field;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.Window;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Prints expressions, with the parentheses that they need or that a reader would want. */
record ExpressionPrinter(RelationAliases naming) {
    private static final Set<String> POSTGRESQL_FUNCTIONS = Set.of("greatest", "least", "rollup", "cube");

    String print(Expr expr) {
        if (expr instanceof Ref ref) {
            boolean bare = ref.relation().equals(naming.bare()) || (!ref.qualified() && naming.finds(ref));
            return bare && !ref.field().equals(Field.UNKNOWN_COLUMNS) ? Quoting.identifier(ref.name()) : qualified(ref);
        } else if (expr instanceof Constant constant) {
            return constant.sql();
        } else if (expr instanceof ColumnName column) {
            return column.sql();
        } else if (expr instanceof Position position) {
            return String.valueOf(position.index() + 1);
        } else if (expr instanceof Infix infix) {
            return infix(infix);
        } else if (expr instanceof Prefix prefix) {
            return prefix.operator()
                    + (prefix.operator().is(Operator.PLUS, Operator.MINUS) ? "" : " ")
                    + printAbove(precedence().sign(), prefix.operand());
        } else if (expr instanceof Junction junction) {
            int floor = precedence().infix(Operator.AND);
            return PrintLayout.junction(
                    junction.operator().symbol(),
                    junction.operands().stream()
                            .map(operand -> printAbove(floor, operand))
                            .toList());
        } else if (expr instanceof Between between) {
            return testOperand(between.subject()) + " " + between.operator() + " " + testOperand(between.low())
                    + " AND " + testOperand(between.high());
        } else if (expr instanceof Cast cast) {
            requirePostgres(cast.postfix(), "::");
            return cast.postfix()
                    ? printAbove(precedence().sign(), cast.operand()) + "::" + cast.type()
                    : "CAST(" + print(cast.operand()) + " AS " + cast.type() + ")";
        } else if (expr instanceof Row row) {
            return "(" + list(row.values()) + ")";
        } else if (expr instanceof Bracketed bracketed) {
            requirePostgres(true, bracketed.open());
            return bracketed.open() + list(bracketed.operands()) + bracketed.close();
        } else if (expr instanceof Case choice) {
            return caseExpression(choice);
        } else if (expr instanceof Subquery subquery) {
            requirePostgres(subquery.keyword().equals("ARRAY"), "ARRAY");
            return (subquery.keyword() + " " + PrintLayout.enclosed(SqlPrinter.query(subquery.query(), naming)))
                    .stripLeading();
        } else if (expr instanceof FieldAccess access) {
            return "(" + print(access.operand()) + ")."
                    + (access.field().equals("*") ? "*" : Quoting.identifier(access.field()));
        } else if (expr instanceof SubPlan plan) {
            return "(" + (plan.hashed() ? "hashed " : "") + plan.name() + ")";
        } else if (expr instanceof WholeRow row) {
            return wholeRow(row);
        } else if (expr instanceof Opaque opaque) {
            boolean namesKept = opaque.reads().stream()
                    .allMatch(relation -> relation.equals(naming.bare())
                            || naming.name(relation).equals(relation.name()));
            return namesKept ? opaque.sql() : Opaque.UNPRINTABLE;
        }
        return call((Call) expr);
    }

    /** Throws if the construct is used and the dialect lacks it. */
    void requirePostgres(boolean used, String construct) {
        if (used && naming.dialect() != Dialect.POSTGRESQL) {
            throw new Failure("SQLite has no " + construct);
        }
    }

    String qualified(Ref ref) {
        return Quoting.identifier(naming.name(ref.relation())) + "."
                + (ref.field().equals(Field.UNKNOWN_COLUMNS) ? "*" : Quoting.identifier(ref.name()));
    }

    String conjunction(List<Expr> conjuncts) {
        return conjuncts.isEmpty() ? "TRUE" : print(Expr.and(conjuncts));
    }

    /** Prints the keyword and the conjuncts, or nothing if there are none. */
    String clause(String keyword, List<Expr> conjuncts) {
        return conjuncts.isEmpty() ? "" : keyword + " " + conjunction(conjuncts);
    }

    String list(List<? extends Expr> exprs) {
        return PrintLayout.list(exprs.stream().map(this::print).toList());
    }

    /** Prints ORDER BY and the keys, or nothing if there are none. */
    static String orderBy(List<SortKey> keys, Function<Expr, String> printer) {
        return keys.isEmpty()
                ? ""
                : "ORDER BY "
                        + PrintLayout.list(keys.stream()
                                .map(key -> PrintLayout.words(printer.apply(key.expr()), key.direction()))
                                .toList());
    }

    private Precedence precedence() {
        return Precedence.of(naming.dialect());
    }

    private String infix(Infix infix) {
        Operator operator = infix.operator();
        if (operator.equals(Operator.SUBSCRIPT)) {
            boolean bare = infix.left() instanceof Ref
                    || infix.left() instanceof ColumnName
                    || (infix.left() instanceof Row row && row.values().size() == 1)
                    || (infix.left() instanceof Infix inner && inner.is(operator));
            return (bare ? print(infix.left()) : "(" + print(infix.left()) + ")") + print(infix.right());
        }
        int level = precedence().level(infix);
        requirePostgres(
                level == Precedence.LOWEST || operator.quantifier() != Operator.Quantifier.NONE, operator.toString());
        // Tests never chain without parentheses: PostgreSQL forbids most such chains, and they mislead a reader.
        boolean test = level != Precedence.LOWEST && level <= precedence().tests();
        boolean chained = !test && infix.left() instanceof Infix && precedence().level(infix.left()) == level;
        int floor = Math.max(level, precedence().tests());
        return (chained ? print(infix.left()) : printAbove(floor, infix.left())) + " " + operator + " "
                + printAbove(floor, infix.right());
    }

    private String testOperand(Expr operand) {
        return printAbove(precedence().tests(), operand);
    }

    private String printAbove(int floor, Expr expr) {
        return floor < precedence().level(expr) ? print(expr) : "(" + print(expr) + ")";
    }

    /** Prints a whole row. It needs a star if a column has the same name as the relation. */
    private String wholeRow(WholeRow row) {
        return row.relation()
                .map(naming::name)
                .map(name -> Quoting.identifier(name)
                        + (row.starred() || !naming.owners(name).isEmpty() ? ".*" : ""))
                .orElse(Opaque.UNPRINTABLE);
    }

    private String caseExpression(Case choice) {
        return "CASE " + (choice.subject() == null ? "" : print(choice.subject()) + " ")
                + Streams.zip(
                                choice.tests().stream(),
                                choice.results().stream(),
                                (test, result) -> "WHEN " + print(test) + " THEN " + print(result) + " ")
                        .collect(joining())
                + (choice.otherwise().equals(Constant.NULL) ? "" : "ELSE " + print(choice.otherwise()) + " ") + "END";
    }

    private String call(Call call) {
        requirePostgres(call.withinGroup() || POSTGRESQL_FUNCTIONS.contains(call.name()), call.name());
        String arguments = PrintLayout.words(call.distinct() ? "DISTINCT" : "", list(call.arguments()));
        String order = orderBy(call.order(), this::print);
        return call.name() + "("
                + (call.withinGroup() ? arguments + ") WITHIN GROUP (" + order : PrintLayout.words(arguments, order))
                + ")"
                + (call.filter().isEmpty() ? "" : " FILTER (" + clause("WHERE", call.filter()) + ")")
                + (call.window() == null ? "" : " OVER (" + window(call.window()) + ")");
    }

    private String window(Window window) {
        return PrintLayout.words(
                window.partition().isEmpty() ? "" : "PARTITION BY " + list(window.partition()),
                orderBy(window.order(), this::print),
                window.frame());
    }
}
