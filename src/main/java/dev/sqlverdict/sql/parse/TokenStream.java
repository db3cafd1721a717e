package dev.sqlverdict.sql.parse;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.lex.Token;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Holds the tokens and the parser's position. It records each node's span, and limits how deeply a tree nests. */
final class TokenStream {
    private static final int MAX_BRACKETS = 500;
    /** The parser recurses a few times for each bracket, and also for NOT, signs and CASE, which need no brackets. */
    private static final int MAX_RECURSION = 4 * MAX_BRACKETS;

    private static final int ORDINARY_RECURSION = 100;
    private static final long LARGE_STACK_BYTES = 64 << 20;
    /** Limits a tree's height, since the code that reads it recurses on an ordinary stack. */
    private static final int MAX_HEIGHT = 250;
    /** A higher expression becomes opaque, which leaves room for the queries around it. */
    private static final int MAX_EXPRESSION_HEIGHT = 200;

    private static final Token END = new Token(Token.Kind.PUNCTUATION, "", 0);
    private static final List<String> SQLITE_OPERATORS =
            List.of("->>", "->", "||", "<<", ">>", "<=", ">=", "<>", "==", "!=");

    /** Says that the tokens do not fit the grammar. The parser may recover from it with an opaque node. */
    static final class SyntaxError extends Failure {
        private static final long serialVersionUID = 1;

        SyntaxError(String message) {
            super(message);
        }
    }

    private final String sql;
    private final Dialect dialect;
    private final List<Token> tokens = new ArrayList<>();
    /** Maps the position of each opening bracket to that of its closing one. */
    private final Map<Integer, Integer> closers = new HashMap<>();

    private final IdentityHashMap<Node, SqlTree.Span> spans = new IdentityHashMap<>();
    private final IdentityHashMap<Node, Integer> heights = new IdentityHashMap<>();
    private final Set<String> quotedNames = new HashSet<>();
    private int position;
    private int depth;

    TokenStream(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
        Deque<Integer> open = new ArrayDeque<>();
        for (Token token : dialect.tokens(sql)) {
            if (token.kind() == Token.Kind.UNCLOSED
                    && !(isSqlite() && token.text().startsWith("/*"))) {
                throw new Failure("a quote or comment is never closed");
            } else if (token.text().contains(PrintLayout.BREAK)) {
                throw new Failure("the statement holds a zero byte");
            } else if (token.isAny("(", "[")) {
                open.push(tokens.size());
                requireShallow(open.size(), MAX_BRACKETS);
            } else if (token.isAny(")", "]")) {
                if (open.isEmpty() || !tokens.get(open.element()).is(token.is(")") ? "(" : "[")) {
                    throw new Failure("syntax error: \"" + token.text() + "\" closes nothing");
                }
                closers.put(open.pop(), tokens.size());
            }
            add(token);
        }
        if (!open.isEmpty()) {
            throw new Failure("syntax error: \"" + tokens.get(open.element()).text() + "\" is never closed");
        }
        while (at(tokens.size() - 1).is(";")) {
            tokens.remove(tokens.size() - 1);
        }
    }

    /** Adds a token. For SQLite, it splits a run of operator characters and joins {@code ?} with its number. */
    private void add(Token token) {
        if (token.kind() == Token.Kind.OPERATOR && isSqlite()) {
            for (int start = token.start();
                    start < token.end();
                    start = at(tokens.size() - 1).end()) {
                int from = start;
                String symbol = SQLITE_OPERATORS.stream()
                        .filter(each -> sql.startsWith(each, from))
                        .findFirst()
                        .orElse(sql.substring(from, from + 1));
                tokens.add(new Token(symbol.equals("?") ? Token.Kind.PLACEHOLDER : Token.Kind.OPERATOR, symbol, from));
            }
        } else if (isSqlite() && token.kind() == Token.Kind.NUMBER && sql.startsWith("?", token.start() - 1)) {
            tokens.set(tokens.size() - 1, new Token(Token.Kind.PLACEHOLDER, "?" + token.text(), token.start() - 1));
        } else if (token.kind() != Token.Kind.COMMENT && token.kind() != Token.Kind.UNCLOSED) {
            tokens.add(token);
            if (token.kind() == Token.Kind.QUOTED_NAME) {
                quotedNames.add(dialect.storedName(token.name()));
            }
        }
    }

    /** Whether the name stands in quotes anywhere in the text. */
    boolean hasQuotedName(String name) {
        return quotedNames.contains(name);
    }

    Dialect dialect() {
        return dialect;
    }

    boolean isSqlite() {
        return dialect == Dialect.SQLITE;
    }

    int position() {
        return position;
    }

    void moveTo(int other) {
        position = other;
    }

    /** Returns the token at the index, or past the end a token that matches nothing. */
    Token at(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index) : END;
    }

    Token peek() {
        return at(position);
    }

    Token peek(int ahead) {
        return at(position + ahead);
    }

    /** Returns the position after the token at the index, or after its closing bracket if it opens one. */
    int after(int index) {
        return closers.getOrDefault(index, index) + 1;
    }

    /** Whether the text, or the bracket that the parser is in, ends here. */
    boolean atEnd() {
        return position >= tokens.size() || peek().isAny(")", "]");
    }

    /** Steps over a token, or a bracket with what it encloses. */
    Token next() {
        require(!atEnd());
        Token token = peek();
        position = after(position);
        return token;
    }

    /** Whether these keywords or symbols, which spaces separate, come next. */
    boolean sees(String words) {
        return match(words) > 0;
    }

    boolean accept(String words) {
        int count = match(words);
        position += count;
        return count > 0;
    }

    private int match(String words) {
        int count = 0;
        for (int start = 0; start < words.length(); count++) {
            int space = words.indexOf(' ', start);
            int end = space < 0 ? words.length() : space;
            if (!peek(count).is(words.substring(start, end))) {
                return 0;
            }
            start = end + 1;
        }
        return count;
    }

    /** Reads and returns the first choice that comes next, or returns the empty string. */
    String acceptAny(String... choices) {
        for (String choice : choices) {
            if (accept(choice)) {
                return choice;
            }
        }
        return "";
    }

    void expect(String words) {
        require(accept(words));
    }

    void require(boolean fits) {
        if (!fits) {
            throw new SyntaxError(
                    position >= tokens.size()
                            ? "syntax error: the statement is incomplete"
                            : "syntax error at or near \"" + peek().text() + "\"");
        }
    }

    /** Whether an identifier comes next. SQLite also takes a string for one. */
    boolean seesName() {
        return peek().isName() || (isSqlite() && peek().text().startsWith("'"));
    }

    /** Whether the next word ends an item of a select list, so that even a keyword can only be its alias. */
    boolean seesLastWordOfItem() {
        return peek(1).isAny(",", ")", "from", "");
    }

    /** Reads an identifier, and returns it as the catalog stores it. */
    String name() {
        require(seesName());
        Token token = next();
        return dialect.storedName(token.isName() ? token.name() : token.value());
    }

    /** Reads identifiers that are separated by dots. */
    List<String> dottedName() {
        return separated(".", this::name);
    }

    TableName tableName() {
        List<String> parts = Lists.reverse(dottedName());
        return new TableName(parts.size() > 1 ? parts.get(1) : null, parts.get(0));
    }

    /** Reads a list of identifiers in parentheses, or returns none if no parenthesis comes next. */
    List<String> names() {
        return sees("(") ? inParentheses(() -> list(this::name)) : List.of();
    }

    /** Reads one or more elements that are separated by commas. */
    <T> List<T> list(Supplier<T> element) {
        return separated(",", element);
    }

    <T> List<T> separated(String separator, Supplier<T> element) {
        List<T> elements = new ArrayList<>();
        do {
            elements.add(element.get());
        } while (accept(separator));
        return List.copyOf(elements);
    }

    <T> T inParentheses(Supplier<T> content) {
        expect("(");
        T result = nested(content);
        expect(")");
        return result;
    }

    /** Reads a nested construct. Every recursion of the grammar must pass through here, which limits its depth. */
    <T> T nested(Supplier<T> content) {
        requireShallow(++depth, MAX_RECURSION);
        try {
            return depth == ORDINARY_RECURSION ? onLargeStack(content) : content.get();
        } finally {
            depth--;
        }
    }

    /** Reads the content on a thread with a large stack, since 500 levels of brackets overflow an ordinary one. */
    private static <T> T onLargeStack(Supplier<T> content) {
        try {
            return CompletableFuture.supplyAsync(
                            content, task -> new Thread(null, task, "parser", LARGE_STACK_BYTES).start())
                    .join();
        } catch (CompletionException failed) {
            Throwables.throwIfUnchecked(requireNonNull(failed.getCause()));
            throw failed;
        }
    }

    /** Returns the text from the token at the start up to the last one that was read. */
    String textFrom(int start) {
        return start == position ? "" : sql.substring(at(start).start(), peek(-1).end());
    }

    /** Makes an opaque node of everything that was read since the start. */
    Opaque opaqueFrom(int start) {
        Set<String> names = tokens.subList(start, position).stream()
                .filter(Token::isName)
                .map(token -> dialect.storedName(token.name()))
                .collect(toImmutableSet());
        return spanning(start, new Opaque(textFrom(start), names, List.of()));
    }

    <T extends Node> T spanned(Supplier<T> parser) {
        return spanning(position, parser.get());
    }

    /** Records that the node was read from the start up to here, unless it has a span already. */
    <T extends Node> T spanning(int start, T node) {
        requireShallow(height(node), MAX_HEIGHT);
        if (start < position) {
            spans.putIfAbsent(node, new SqlTree.Span(at(start).start(), peek(-1).end()));
        }
        return node;
    }

    boolean isTooHigh(Expr expr) {
        return height(expr) > MAX_EXPRESSION_HEIGHT;
    }

    private int height(Node node) {
        Integer height = heights.get(node);
        if (height == null) {
            height = 1 + node.children().stream().mapToInt(this::height).max().orElse(0);
            heights.put(node, height);
        }
        return height;
    }

    private static void requireShallow(int levels, int limit) {
        if (levels > limit) {
            throw new Failure("the statement is nested more than " + limit + " deep");
        }
    }

    /** Returns the tree of the whole text, all of which must have been read. */
    SqlTree finish(Node root) {
        require(position >= tokens.size());
        return new SqlTree(sql, dialect, root, Collections.unmodifiableMap(spans), List.of());
    }
}
