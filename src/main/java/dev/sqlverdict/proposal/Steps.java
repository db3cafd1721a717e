package dev.sqlverdict.proposal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Statements;
import dev.sqlverdict.sql.ast.Command;
import dev.sqlverdict.sql.ast.CreateHeader;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.parse.SqlParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement with the steps before it, which make, fill, index and analyze temporary tables.
 *
 * <pre>
 * CREATE TEMP TABLE totals ON COMMIT DROP AS SELECT customer_id, sum(total) FROM orders GROUP BY 1;
 * ANALYZE totals;
 * SELECT * FROM customers JOIN totals ON customer_id = id
 * </pre>
 */
public record Steps(List<Step> before, String last) {
    /** No other engine runs steps. */
    private static final Dialect DIALECT = Dialect.POSTGRESQL;

    /**
     * One statement before the last.
     *
     * @param table the temporary table that it works on
     * @param header null unless it makes the table
     * @param columns those that it names for its query's, in parentheses; or empty
     * @param query what it fills the table with; empty if it adds no rows
     */
    public record Step(String sql, String table, @Nullable CreateHeader header, String columns, String query) {
        public boolean creates() {
            return header != null;
        }

        /** Whether it makes a table and says nothing of its end. */
        public boolean outlastsCommit() {
            return header != null && header.onCommit().isEmpty();
        }

        private String droppedOnCommit() {
            return header == null || !outlastsCommit()
                    ? sql
                    : sql.substring(0, header.optionsEnd()) + " ON COMMIT DROP" + sql.substring(header.optionsEnd());
        }
    }

    /** Throws a {@link Failure} if anything but a step stands before the last statement. */
    public static Steps of(String sql) {
        List<String> parts = Statements.split(sql);
        if (parts.size() < 2) {
            return new Steps(List.of(), sql);
        }
        Set<String> temporary = new HashSet<>();
        List<Step> before = new ArrayList<>();
        for (String part : parts.subList(0, parts.size() - 1)) {
            before.add(step(part, temporary).orElseThrow(() -> new Failure("a change must be a single statement")));
        }
        return new Steps(List.copyOf(before), parts.get(parts.size() - 1));
    }

    /** Whether a semicolon stands outside all parentheses, strings and comments. */
    public static boolean hasSeveralStatements(String sql) {
        return Statements.split(sql).size() > 1;
    }

    /** Whether it is a query with steps before it. */
    public static boolean isScript(String sql) {
        try {
            Steps steps = of(sql);
            return steps.any() && isQuery(steps.last());
        } catch (Failure other) {
            return false;
        }
    }

    public boolean any() {
        return !before.isEmpty();
    }

    /** The text with another statement after the same steps. */
    public String withLast(String other) {
        return Stream.concat(before.stream().map(Step::sql), Stream.of(other)).collect(joining(";\n"));
    }

    /** The text, in which a table that says nothing of its end goes with its transaction. */
    public String droppedOnCommit() {
        return Stream.concat(before.stream().map(Step::droppedOnCommit), Stream.of(last))
                .collect(joining(";\n"));
    }

    /** With a WITH query for each table. It tells what the whole reads and takes, and need not return the same. */
    public String asOneQuery() {
        Map<String, List<Step>> fillings = before.stream()
                .filter(step -> !step.query().isEmpty())
                .collect(groupingBy(Step::table, LinkedHashMap::new, toList()));
        return fillings.isEmpty()
                ? last
                : fillings.values().stream()
                        .map(steps -> Quoting.identifier(steps.get(0).table())
                                + steps.get(0).columns() + " AS ("
                                + steps.stream()
                                        .map(step -> "(" + step.query() + ")")
                                        .collect(joining(" UNION ALL ")) + ")")
                        .collect(joining(", ", "WITH ", " SELECT * FROM (" + last + ") AS last"));
    }

    /** Adds a table that it makes to the temporary ones. */
    public static boolean isStep(String sql, Set<String> temporary) {
        try {
            return step(sql, temporary).isPresent();
        } catch (Failure malformed) {
            return false;
        }
    }

    /** Whether it starts as a query does. It may still hold a write, or a syntax error. */
    public static boolean isQuery(String sql) {
        return SqlParser.leadingWords(sql, DIALECT).stream()
                .limit(1)
                .anyMatch(Set.of("select", "with", "values", "table")::contains);
    }

    private static Optional<Step> step(String sql, Set<String> temporary) {
        Optional<CreateHeader> header = SqlParser.createHeader(sql, DIALECT);
        if (header.isEmpty()) {
            return temporary.isEmpty() ? Optional.empty() : work(SqlParser.statement(sql, DIALECT), temporary);
        }
        CreateHeader table = header.get();
        if (!table.temporary()
                || table.kind() != CreateHeader.Kind.TABLE
                || table.name().schema() != null) {
            return Optional.empty();
        }
        temporary.add(table.name().name());
        // WITH DATA is the default, and would stand in the way of the WITH NO DATA with which a plan is made.
        return Optional.of(
                table.withData()
                        ? new Step(
                                sql.substring(0, table.body().end()),
                                table.name().name(),
                                table,
                                table.columns().sql(),
                                table.bodyText())
                        : new Step(sql, table.name().name(), table, "", ""));
    }

    /** A step that fills, indexes or analyzes one of the temporary tables. */
    private static Optional<Step> work(SqlTree tree, Set<String> temporary) {
        Optional<TableName> target = Command.maintainedTable(tree.root());
        String columns = "";
        String query = "";
        if (tree.root() instanceof Dml write && write.verb() == Dml.Verb.INSERT) {
            Query rows = requireNonNull(write.actions().get(0).inserted()).rows();
            target = rows == null ? Optional.empty() : write.target().tableName();
            columns = write.listedColumns().isEmpty() ? "" : "(" + Quoting.identifiers(write.listedColumns()) + ")";
            query = rows == null ? "" : tree.text(rows).orElseThrow();
        }
        if (target.isEmpty()
                || target.get().schema() != null
                || !temporary.contains(target.get().name())) {
            return Optional.empty();
        }
        return Optional.of(new Step(tree.sql(), target.get().name(), null, columns, query));
    }
}
