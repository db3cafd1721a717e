package dev.sqlverdict.sqlite.run;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableMap;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a plan from EXPLAIN QUERY PLAN, which has no estimates. The statement's bytecode supplies what that leaves
 * out: the tables and indexes that triggers and foreign keys read, and those that are written.
 */
public final class SqlitePlanReader {
    /** The root's detail that holds the statement with its values, since no plan node shows a condition. */
    public static final String QUERY = "Query";

    /** The detail that holds a plan node's line of EXPLAIN QUERY PLAN. */
    private static final String DETAIL = "Detail";

    public static final String READ = "READ";
    public static final String WRITE = "WRITE";
    public static final String MULTI_INDEX = "MULTI-INDEX OR";

    private static final Pattern ACCESS = Pattern.compile(
            "(SCAN|SEARCH) (?:main\\.)?(.+?)(?: EXISTS)?(?: USING (?:COVERING )?INDEX (.+?)(?: \\(.*)?| USING .*| VIRTUAL TABLE .*)?(?: LEFT-JOIN)?");

    private record Line(int id, int parent, String text) {}

    private final List<Line> lines;
    private final Set<OpenedBTree> opened;
    private final Map<String, Name> aliases = new HashMap<>();

    private SqlitePlanReader(SqliteConnection database, String sql) {

        lines = database.query(
                "EXPLAIN QUERY PLAN " + sql, row -> new Line(row.getInt(1), row.getInt(2), row.getString(4)));
        opened = OpenedBTree.by(sql, database);
        Set<Name> tables = new HashSet<>(database.query(
                "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage = 0",
                row -> ObjectNames.of(row.getString(1))));
        opened.forEach(each -> tables.add(each.table()));
        Stream.concat(Stream.of(sql), database.texts("SELECT sql FROM sqlite_schema WHERE type = 'view'").stream())
                .forEach(text -> learnAliases(
                        SqlParser.statementOrOpaque(text, Dialect.SQLITE).root(), tables));
    }

    static Plan plan(SqliteConnection database, String sql, List<String> results) {
        SqlitePlanReader planReader = new SqlitePlanReader(database, sql);
        List<Plan.Node> nodes = new ArrayList<>(planReader.childrenOf(0));
        List<Plan.Node> shown = nodes.stream().flatMap(Plan.Node::nodes).toList();
        for (OpenedBTree each : planReader.opened) {
            Name target = Objects.requireNonNullElse(each.index(), each.table());
            if (each.written()) {
                nodes.add(node(WRITE, each.table(), null, null, WRITE + " " + target, List.of()));
            } else if (shown.stream().noneMatch(each::isReadBy)) {
                nodes.add(node(READ, each.table(), null, each.index(), READ + " " + target, List.of()));
            }
        }
        Map<String, List<String>> details = ImmutableMap.of(QUERY, List.of(sql), "Output", results);
        Plan.Node root = new Plan.Node("QUERY PLAN", null, null, null, 0, 0, null, null, details, List.copyOf(nodes));
        return new Plan(root, shape(root), 0);
    }

    /** Returns the node's line of EXPLAIN QUERY PLAN, which is empty for the root. */
    public static String line(Plan.Node node) {
        return String.join("", node.detail(DETAIL));
    }

    public static boolean readsVirtualTable(Plan.Node node) {
        return line(node).contains(" VIRTUAL TABLE ");
    }

    /** Within syntax that the parser does not know, a table is found only by its own name. */
    private void learnAliases(Node statement, Set<Name> tables) {
        for (FromItem entry : statement.all(FromItem.class)) {
            // A virtual table may be called like a function.
            entry.tableName()
                    .map(TableName::name)
                    .or(() -> entry.body() instanceof FromItem.TableFunction function
                                    && function.call() instanceof Expr.Call call
                            ? Optional.of(call.simpleName())
                            : Optional.empty())
                    .map(ObjectNames::of)
                    .filter(tables::contains)
                    .ifPresent(table -> aliases.putIfAbsent(entry.relation().name(), table));
        }
        References.possibleNames(statement).stream()
                .map(ObjectNames::of)
                .filter(tables::contains)
                .forEach(table -> aliases.putIfAbsent(table.name(), table));
    }

    private List<Plan.Node> childrenOf(int parent) {
        return lines.stream()
                .filter(line -> line.parent() == parent && line.id() != parent)
                .map(this::node)
                .toList();
    }

    private Plan.Node node(Line line) {
        List<Plan.Node> children = childrenOf(line.id());
        Matcher access = ACCESS.matcher(line.text());
        if (access.matches()) {
            String alias = Dialect.SQLITE.storedName(access.group(2));
            Name index = access.group(3) == null ? null : ObjectNames.of(access.group(3));
            Name table = opened.stream()
                    .filter(each -> index != null && index.equals(each.index()))
                    .map(OpenedBTree::table)
                    .findFirst()
                    .orElse(aliases.get(alias));
            return node(access.group(1), table, alias, index, line.text(), children);
        }
        // A MULTI-INDEX OR names no table, so it takes that of its first branch.
        for (Plan.Node branch : children.stream().flatMap(Plan.Node::nodes).toList()) {
            if (line.text().equals(MULTI_INDEX) && branch.table() != null) {
                return node(MULTI_INDEX, branch.table(), branch.alias(), null, MULTI_INDEX, children);
            }
        }
        return node(line.text(), null, null, null, line.text(), children);
    }

    private static Plan.Node node(
            String operation,
            @Nullable Name table,
            @Nullable String alias,
            @Nullable Name index,
            String text,
            List<Plan.Node> children) {
        return new Plan.Node(operation, table, alias, index, 0, 0, null, null, Map.of(DETAIL, List.of(text)), children);
    }

    private static String shape(Plan.Node node) {
        return line(node)
                + node.children().stream().map(SqlitePlanReader::shape).collect(joining("; ", "[", "]"));
    }
}
