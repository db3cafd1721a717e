package dev.sqlverdict.sql.parse;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.ColumnName;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Position;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.ast.ValuesList;
import dev.sqlverdict.sql.ast.Window;
import dev.sqlverdict.sql.ast.With;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Parses queries: WITH, set operations, SELECT, VALUES, TABLE, and the clauses that end them. */
final class QueryParser {
    private static final Set<String> CLAUSE_WORDS = Functions.words(
            "from where group having window order limit offset fetch for union intersect except into returning on with when");

    private final TokenStream in;
    private final ExpressionParser expressions;
    private final FromParser from;
    /** The WINDOW clause of the SELECT that is being read. */
    private Map<String, Window> windows = Map.of();

    private boolean allowsInto;
    /** After a SELECT INTO, this turns the finished query into the command that creates its table. */
    private @Nullable Function<Query, Command> into;

    QueryParser(TokenStream in) {
        this.in = in;
        expressions = new ExpressionParser(in, this);
        from = new FromParser(in, expressions, this);
    }

    ExpressionParser expressions() {
        return expressions;
    }

    FromParser from() {
        return from;
    }

    boolean seesQuery() {
        return in.peek().isAny("select", "with", "values", "table", "(");
    }

    boolean seesWrite() {
        return in.peek().isAny("insert", "update", "delete", "merge", "replace");
    }

    /** Whether the parentheses that come next hold a query, and not an expression or join that merely starts with one. */
    boolean seesSubquery() {
        int index = in.position();
        while (in.at(index).is("(") && in.at(index + 1).is("(")) {
            index++;
            if (!in.at(in.after(index))
                    .isAny(")", "union", "intersect", "except", "order", "limit", "offset", "fetch", "for")) {
                return false;
            }
        }
        Token first = in.at(index + 1);
        return in.sees("(")
                && (first.isAny("select", "with", "table")
                        || (first.is("values") && in.at(index + 2).is("(")));
    }

    boolean seesClause() {
        return in.peek().kind() == Token.Kind.WORD
                && CLAUSE_WORDS.contains(in.peek().name())
                && (!in.seesLastWordOfItem() || in.sees("FROM"));
    }

    Query subquery() {
        return in.inParentheses(this::query);
    }

    /** Parses a whole query or write. SELECT INTO is read as the equivalent CREATE TABLE AS. */
    Node statement() {
        allowsInto = !in.isSqlite();
        Query query = query();
        return into == null ? query : into.apply(query);
    }

    /** Parses a query or a write, with its WITH clause. */
    Query query() {
        Map<String, Window> outer = windows;
        try {
            return in.spanned(() -> {
                if (!in.accept("WITH")) {
                    return body();
                }
                boolean recursive = in.accept("RECURSIVE");
                return new With(in.list(() -> in.spanned(this::cte)), in.spanned(this::body), recursive);
            });
        } finally {
            windows = outer;
        }
    }

    private With.Cte cte() {
        Relation relation = Relation.alias(in.name(), in.names());
        in.expect("AS");
        String written = in.acceptAny("MATERIALIZED", "NOT MATERIALIZED");
        With.Storage storage =
                written.isEmpty() ? With.Storage.DEFAULT : With.Storage.valueOf(written.replace(' ', '_'));
        Query query = subquery();
        int traversal = in.position();
        skipClause("SEARCH", "SET");
        skipClause("CYCLE", "USING");
        return new With.Cte(relation, storage, query, in.textFrom(traversal));
    }

    /** Steps over a clause that ends with a keyword and a name. */
    private void skipClause(String first, String last) {
        if (in.accept(first)) {
            while (!in.accept(last)) {
                in.next();
            }
            in.name();
        }
    }

    private Query body() {
        if (seesWrite()) {
            return new DmlParser(in, expressions, this).write();
        }
        Query query = setOperation(false);
        int start = in.position();
        Page page = page(query.page());
        Query whole = start == in.position() ? query : query.withPage(page);
        // The tree has no WINDOW clause, so opaque text must not need one.
        in.require(windows.isEmpty()
                || whole.allOutsideSubqueries(Opaque.class).stream()
                        .allMatch(part -> Collections.disjoint(part.names(), windows.keySet())));
        return whole;
    }

    /** In PostgreSQL, INTERSECT binds more tightly than the others. In SQLite, all three group from the left. */
    private Query setOperation(boolean intersectOnly) {
        int start = in.position();
        Supplier<Query> operand = () -> intersectOnly || in.isSqlite() ? branch() : setOperation(true);
        Query left = operand.get();
        while (in.sees("INTERSECT") || (!intersectOnly && in.peek().isAny("union", "except"))) {
            SetOperation.Kind kind =
                    SetOperation.Kind.valueOf(Ascii.toUpperCase(in.next().text()));
            boolean all = in.acceptAny("ALL", "DISTINCT").equals("ALL");
            left = in.spanning(start, new SetOperation(left, kind, all, operand.get(), Page.ALL));
        }
        return left;
    }

    private Query branch() {
        return in.spanned(() -> {
            if (in.sees("(")) {
                return subquery();
            } else if (in.accept("VALUES")) {
                return values();
            } else if (in.accept("TABLE")) {
                return Select.of(
                        List.of(Item.of(new ColumnName(List.of(), "*", "*"))), List.of(from.table()), List.of());
            }
            return select();
        });
    }

    ValuesList values() {
        return new ValuesList(in.list(() -> in.spanned(expressions.operands()::row)), Page.ALL);
    }

    private Select select() {
        in.expect("SELECT");
        int windowsEnd = readWindowsAhead();
        List<Expr> distinctOn = in.accept("DISTINCT ON") ? in.inParentheses(() -> in.list(this::key)) : List.of();
        boolean distinct = in.acceptAny("DISTINCT", "ALL").equals("DISTINCT");
        List<Item> items = in.atEnd() || (seesClause() && !in.isSqlite()) ? List.of() : items();
        if (allowsInto && in.accept("INTO")) {
            in.acceptAny("LOCAL", "GLOBAL", "UNLOGGED");
            boolean temporary = !in.acceptAny("TEMPORARY", "TEMP").isEmpty();
            in.accept("TABLE");
            TableName name = in.tableName();
            into = query -> new Command.CreateAs(Table.Kind.TABLE, temporary, name, List.of(), query);
        }
        List<FromItem> entries = in.accept("FROM") ? from.entries() : List.of();
        List<Expr> where = expressions.conditionAfter("WHERE");
        List<Expr> groupBy = in.accept("GROUP BY") ? groupKeys() : List.of();
        List<Expr> having = expressions.conditionAfter("HAVING");
        if (in.sees("WINDOW") && windowsEnd > in.position()) {
            in.moveTo(windowsEnd);
        }
        return new Select(distinct, distinctOn, items, entries, where, groupBy, having, Page.ALL);
    }

    private List<Expr> groupKeys() {
        boolean distinct = in.acceptAny("ALL", "DISTINCT").equals("DISTINCT");
        List<Expr> keys = in.list(this::key);
        return distinct ? List.of(new Expr.Bracketed("DISTINCT ", keys, "")) : keys;
    }

    /** Reads the WINDOW clause before the calls that name its windows, and returns the position at which it ends. */
    private int readWindowsAhead() {
        int start = in.position();
        windows = new HashMap<>();
        while (!in.atEnd() && !in.peek().isAny("union", "intersect", "except")) {
            if (in.next().is("window") && in.peek(1).is("as") && in.peek(2).is("(")) {
                do {
                    String name = in.name();
                    in.expect("AS");
                    windows.put(name, new CallParser(in, expressions, this).window());
                } while (in.accept(","));
                break;
            }
        }
        int end = windows.isEmpty() ? start : in.position();
        in.moveTo(start);
        return end;
    }

    Window namedWindow() {
        Window window = windows.get(in.name());
        in.require(window != null);
        return requireNonNull(window);
    }

    /** Parses a select list or RETURNING list. */
    List<Item> items() {
        return in.list(() -> in.spanned(this::item));
    }

    private Item item() {
        int start = in.position();
        Expr expr = in.sees("*")
                ? in.spanned(() -> new ColumnName(List.of(), "*", in.next().text()))
                : expressions.expression();
        if (in.accept("AS") || (in.seesName() && !seesClause())) {
            return new Item(expr, in.name(), false);
        }
        if (!in.dialect().namesResultsByText() || expr instanceof ColumnName) {
            return Item.of(expr);
        }
        // Printing may change the text, so it becomes an alias where the statement uses it as a name.
        String text = in.dialect().storedName(in.textFrom(start));
        return new Item(expr, in.hasQuotedName(text) ? text : Item.NAMELESS, false);
    }

    /** Parses a key to sort or group by, in which a whole number stands for a result column. */
    private Expr key() {
        int start = in.position();
        Expr key = expressions.expression();
        if (in.isSqlite()
                && key instanceof Infix collated
                && collated.is(Operator.COLLATE)
                && collated.left() instanceof Constant) {
            return in.spanning(start, new Infix(asPosition(collated.left()), Operator.COLLATE, collated.right()));
        }
        return in.spanning(start, asPosition(key));
    }

    private Expr asPosition(Expr key) {
        Expr unsigned = in.isSqlite()
                        && key instanceof Expr.Prefix sign
                        && sign.operator().equals(Operator.PLUS)
                ? sign.operand()
                : key;
        Long number = unsigned instanceof Constant constant ? OperandParser.wholeNumber(constant.sql()) : null;
        return number == null || number > Integer.MAX_VALUE ? key : new Position(number.intValue() - 1);
    }

    /** Parses the clauses that end a query, and adds them to those that it had within its parentheses. */
    Page page(Page inner) {
        int start = in.position();
        List<SortKey> order = Expr.concat(inner.order(), expressions.orderBy(this::key));
        Expr limit = inner.limit();
        Expr offset = inner.offset();
        boolean withTies = inner.withTies();
        List<Page.Lock> locks = new ArrayList<>(inner.locks());
        while (in.peek().isAny("limit", "offset", "fetch", "for")) {
            if (in.accept("LIMIT")) {
                limit = in.accept("ALL") ? null : expressions.expression();
                if (in.isSqlite() && in.accept(",")) {
                    offset = limit;
                    limit = expressions.expression();
                }
            } else if (in.accept("OFFSET")) {
                offset = expressions.expression();
                in.acceptAny("ROWS", "ROW");
            } else if (!in.acceptAny("FETCH FIRST", "FETCH NEXT").isEmpty()) {
                limit = in.peek().isAny("row", "rows") ? Constant.ONE : expressions.expression();
                in.acceptAny("ROWS", "ROW");
                withTies = in.accept("WITH TIES");
                in.require(withTies || in.accept("ONLY"));
            } else if (!in.accept("FOR READ ONLY")) {
                locks.add(in.spanned(this::lock));
            }
        }
        return in.spanning(start, new Page(order, limit, offset, withTies, List.copyOf(locks)));
    }

    private Page.Lock lock() {
        in.expect("FOR");
        String strength = in.acceptAny("UPDATE", "NO KEY UPDATE", "SHARE", "KEY SHARE");
        in.require(!strength.isEmpty());
        return new Page.Lock(
                strength, in.accept("OF") ? in.list(in::name) : List.of(), in.acceptAny("NOWAIT", "SKIP LOCKED"));
    }
}
