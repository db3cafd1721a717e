package dev.sqlverdict.privacy.select;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.Call;
import dev.sqlverdict.engine.Refusal;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.engine.StatementRunner;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.privacy.CellDisclosure;
import dev.sqlverdict.privacy.Disclosure;
import dev.sqlverdict.privacy.PrivacyGate;
import dev.sqlverdict.privacy.select.ValueTrace.Mark;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.Statements;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Infix;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sql.ast.Page;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.SetOperation;
import dev.sqlverdict.sql.ast.SortKey;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.ValuesList;
import dev.sqlverdict.sql.ast.Window;
import dev.sqlverdict.sql.ast.With;
import dev.sqlverdict.sql.bind.Binder;
import dev.sqlverdict.sql.lex.Lexer;
import dev.sqlverdict.sql.lex.Phrase;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Answers an agent's SELECTs in one task. It runs SQL printed from the traced tree, never the agent's own text. */
public final class FreeSelect {
    public static final int MAX_CALLS = 100;
    public static final int MAX_COLUMNS = 40;
    public static final int MAX_ROWS = 100;
    public static final int MAX_CHARACTERS = 20_000;
    public static final Duration MAX_TIME = Duration.ofSeconds(10);

    private static final Disclosure WITHHELD = Disclosure.of("withheld");
    private static final Pattern FIGURE = Pattern.compile("-?\\d{1,40}(\\.\\d{1,60})?([eE][-+]?\\d{1,3})?");

    private static final Set<Class<?>> TRACEABLE = Set.of(
            With.class,
            With.Cte.class,
            SetOperation.class,
            FromItem.class,
            FromItem.CteName.class,
            Item.class,
            SortKey.class,
            Window.class,
            Expr.Ref.class,
            Expr.Constant.class,
            Expr.Position.class,
            Expr.Junction.class,
            Expr.Between.class,
            Expr.Cast.class,
            Expr.Row.class,
            Expr.Case.class,
            Expr.Bracketed.class,
            Expr.Subquery.class);

    private final PrivacyGate gate;
    private final SelectPolicy policy;
    private final Duration limit;
    private final AtomicInteger calls = new AtomicInteger();

    public FreeSelect(PrivacyGate gate, Rung rung) {
        this(gate, rung, MAX_TIME);
    }

    FreeSelect(PrivacyGate gate, Rung rung, Duration limit) {
        this.gate = gate;
        this.limit = limit;
        policy = new SelectPolicy(!gate.isOpen(), !gate.isOpen() && rung == Rung.REAL);
    }

    /**
     * Runs the SELECT and returns a small masked table. Every call counts against the limit, even a refused one.
     *
     * @param sql as the agent wrote it, in tokens and pseudonyms
     * @throws WithheldResult if the rules refuse it, or the database raises an error
     */
    public Disclosure run(String sql, StatementRunner runner, Catalog catalog) {
        require(calls.incrementAndGet() <= MAX_CALLS, Disclosure.of("a task may run %d SELECTs", MAX_CALLS));
        require(sql.length() <= MAX_CHARACTERS, Disclosure.of("a SELECT may have %d characters", MAX_CHARACTERS));
        try {
            Query query = read(gate.learn(catalog).restoreNames(sql), catalog);
            require(query.names().size() <= MAX_COLUMNS, Disclosure.of("a result may have %d columns", MAX_COLUMNS));
            ColumnLineage lineage = new ColumnLineage(policy, gate::provenance);
            List<ValueTrace> columns = lineage.exported(query);
            for (int index = 0; index < columns.size(); index++) {
                require(
                        columns.get(index).has(Mark.SOURCE),
                        Disclosure.of("result column %d does not trace to a source column", index + 1));
            }
            List<List<@Nullable String>> rows = new ArrayList<>();
            String text = gate.restoreValues(SqlPrinter.print(lineage.extended(query), catalog.dialect()));
            require(
                    !policy.masked() || readsAlike(text),
                    Disclosure.of("write strings in plain quotes, and no backtick or nested square brackets"));
            runner.rows(Call.of(text), limit, row -> rows.add(row) && rows.size() <= MAX_ROWS);
            return table(query.names(), columns, rows);
        } catch (StatementFailure | Refusal failure) {
            throw new WithheldResult(gate.error(1, failure));
        }
    }

    private static Query read(String sql, Catalog catalog) {
        long statements;
        try {
            statements = Statements.split(sql).stream()
                    .filter(each -> !Phrase.of(each).isEmpty())
                    .count();
        } catch (Failure unreadable) {
            throw Refusal.of(unreadable);
        }
        require(statements == 1, Disclosure.of("a call takes exactly one statement"));
        SqlTree tree = Binder.bind(sql, catalog);
        require(
                !StatementKind.of(tree).writesOrLocks(),
                Disclosure.of("a SELECT may neither change nor lock rows, also not in a CTE"));
        require(
                tree.root().all(FromItem.class).stream()
                        .noneMatch(entry ->
                                entry.body() instanceof FromItem.TableFunction || entry.body() instanceof ValuesList),
                Disclosure.of("the rows of a function or of VALUES in FROM do not trace to a source column"));
        return tree.query()
                .filter(query -> tree.problems().isEmpty()
                        && query.all(Node.class).stream().allMatch(FreeSelect::isTraceable))
                .orElseThrow(
                        () -> WithheldResult.refused(
                                "its columns cannot be traced: it is no SELECT, names a table or column that the copy lacks, or uses syntax that is not known here"));
    }

    /** Allows only the kinds of node that the tracer handles. Any other could read or call something unseen. */
    private static boolean isTraceable(Node node) {
        if (node instanceof FromItem.Stored stored) {
            return stored.written().isPlain();
        } else if (node instanceof Expr.Ref ref) {
            return !ref.isRowid();
        } else if (node instanceof Infix infix) {
            return !infix.operator().symbol().startsWith("OPERATOR")
                    && (infix.operator().kind() != Operator.Kind.ARGUMENT
                            || Set.of("FROM", "FOR", "IN", "=>")
                                    .contains(infix.operator().symbol()));
        } else if (node instanceof Expr.Prefix prefix) {
            return !prefix.operator().symbol().startsWith("OPERATOR")
                    && prefix.operator().kind() != Operator.Kind.ARGUMENT;
        } else if (node instanceof Expr.Call call) {
            return call.withinGroup() == Functions.isOrderedSet(call.name());
        } else if (node instanceof Page page) {
            return !page.withTies();
        } else if (node instanceof Select select) {
            return !select.items().isEmpty();
        }
        return TRACEABLE.contains(node.getClass());
    }

    /** Whether both engines lex the text as the tracer did. They differ on comments, escapes and quoted names. */
    private static boolean readsAlike(String sql) {
        return Lexer.tokens(sql).stream().noneMatch(token -> switch (token.kind()) {
                    case STRING ->
                        token.text().startsWith("$")
                                || (!token.text().startsWith("'")
                                        && token.text().contains("\\'"));
                    case OPERATOR -> token.text().contains("`");
                    case COMMENT, META_COMMAND -> true;
                    default -> false;
                })
                && Phrase.of(sql).levels().stream()
                        .noneMatch(level -> IntStream.range(0, level.size())
                                .anyMatch(index -> level.has(index, "[")
                                        && level.inner(index).text().contains("]")));
    }

    private Disclosure table(List<String> names, List<ValueTrace> columns, List<List<@Nullable String>> rows) {
        List<Function<List<@Nullable String>, Disclosure>> cells = new ArrayList<>();
        int added = columns.size();
        for (ValueTrace column : columns) {
            int index = cells.size();
            Function<@Nullable String, Disclosure> mask = gate.cells(kind(column));
            int enough = column.enough() == null ? -1 : added++;
            cells.add(row -> enough < 0 ? mask.apply(row.get(index)) : figure(row.get(index), row.get(enough), mask));
        }
        List<Disclosure> lines = new ArrayList<>(List.of(Disclosure.join(" | ", Lists.transform(names, gate::name))));
        boolean withheld = false;
        for (List<@Nullable String> row : Iterables.limit(rows, MAX_ROWS)) {
            List<Disclosure> shown = cells.stream().map(cell -> cell.apply(row)).toList();
            withheld |= shown.contains(WITHHELD);
            lines.add(Disclosure.join(" | ", shown));
        }
        lines.add(
                rows.size() > MAX_ROWS
                        ? Disclosure.of("(the first %d rows; there are more)", MAX_ROWS)
                        : Disclosure.of("(rows: %d)", rows.size()));
        if (withheld) {
            lines.add(Disclosure.of(
                    "withheld: fewer than %d rows add to it, or they all hold one value", CallTracer.MIN_ROWS));
        }
        return Disclosure.lines(lines);
    }

    private static Disclosure figure(
            @Nullable String value, @Nullable String enough, Function<@Nullable String, Disclosure> mask) {
        if (!"t".equals(enough) && !"1".equals(enough)) {
            return WITHHELD;
        }
        return value != null && FIGURE.matcher(value).matches()
                ? Disclosure.of("%s", new BigDecimal(value))
                : mask.apply(value);
    }

    private static CellDisclosure kind(ValueTrace column) {
        if (column.stored()) {
            return CellDisclosure.STORED;
        } else if (column.has(Mark.PROBE)) {
            return CellDisclosure.UNRELATED;
        }
        return column.has(Mark.GUESS) || column.has(Mark.COUNT) || !column.has(Mark.CELL)
                ? CellDisclosure.STEERED
                : CellDisclosure.COMPUTED;
    }

    private static void require(boolean allowed, Disclosure reason) {
        if (!allowed) {
            throw new WithheldResult(Disclosure.of("refused: %s", reason));
        }
    }
}
