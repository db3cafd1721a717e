package dev.sqlverdict.sql.parse;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.SqlWords;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.SqlTree;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Parses SQL without a catalog. It accepts more than the server does: the server judges whether a statement is valid. */
public final class SqlParser {
    private SqlParser() {}

    /**
     * One statement. The root is {@link Opaque} for a kind that the tree does not cover.
     *
     * @throws Failure for a syntax error, several statements, or nesting that is too deep
     */
    public static SqlTree statement(String sql, Dialect dialect) {
        TokenStream in = new TokenStream(sql, dialect);
        QueryParser queries = new QueryParser(in);
        return in.finish(in.spanned(() -> queries.seesQuery() || queries.seesWrite()
                ? queries.statement()
                : new CommandParser(in, queries).command()));
    }

    /** Like {@link #statement}, but a text that cannot be parsed gives an opaque root, and the reason as the tree's problem. */
    public static SqlTree statementOrOpaque(String sql, Dialect dialect) {
        return orOpaque(sql, dialect, () -> statement(sql, dialect));
    }

    /** An expression with any direction after it, as a plan prints its keys. The root is a {@code SortKey}, or else {@link Opaque}. */
    public static SqlTree sortKeyOrOpaque(String sql, Dialect dialect) {
        return orOpaque(sql, dialect, () -> {
            TokenStream in = new TokenStream(sql, dialect);
            ExpressionParser expressions = new QueryParser(in).expressions();
            return in.finish(expressions.sortKey(expressions.expression()));
        });
    }

    private static SqlTree orOpaque(String sql, Dialect dialect, Supplier<SqlTree> parser) {
        try {
            return parser.get();
        } catch (Failure unreadable) {
            Set<String> names = SqlWords.of(sql, dialect).bareNames();
            return new SqlTree(
                    sql, dialect, new Opaque(sql, names, List.of()), Map.of(), List.of(unreadable.getMessage()));
        }
    }

    /**
     * Empty unless the statement creates a table, view or routine.
     *
     * @throws Failure for an unmatched bracket or quote, or a syntax error before the body
     */
    public static Optional<CreateHeader> createHeader(String sql, Dialect dialect) {
        return new CreateHeaderParser(new TokenStream(sql, dialect), sql).header();
    }

    /**
     * A lone expression, such as a CHECK, an index's key or predicate, or a condition in a plan. The root is an {@link Expr}.
     *
     * @throws Failure for a syntax error outside all parentheses, or nesting that is too deep
     */
    public static SqlTree expressionTree(String sql, Dialect dialect) {
        TokenStream in = new TokenStream(sql, dialect);
        return in.finish(new QueryParser(in).expressions().expression());
    }

    /** The root of {@link #expressionTree}. */
    public static Expr expression(String sql, Dialect dialect) {
        return (Expr) expressionTree(sql, dialect).root();
    }
}
