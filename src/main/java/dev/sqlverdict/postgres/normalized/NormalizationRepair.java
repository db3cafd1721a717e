package dev.sqlverdict.postgres.normalized;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.TextEdits;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.SqlTree;
import dev.sqlverdict.sql.parse.SqlParser;
import dev.sqlverdict.workload.Statement;
import dev.sqlverdict.workload.Workload;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Makes a statement valid again after its constants were replaced by placeholders. A valid one stays as it is. */
public final class NormalizationRepair {
    /** What PostgreSQL 18 writes for the rest of a list of constants. */
    private static final String MORE_ITEMS = "/*, ... */";

    private NormalizationRepair() {}

    /** Repairs each statement. No placeholder is renamed, though one may be removed. */
    public static Workload of(Workload workload) {
        return workload.withEach(NormalizationRepair::repaired);
    }

    /** Repairs statements that a server recorded, and renumbers their placeholders from 1 as PREPARE requires. */
    public static Workload ofRecorded(Workload workload) {
        return of(workload).withEach(statement -> renamed(statement, numbers(statement.sql())));
    }

    private static Statement repaired(Statement statement) {
        if (Placeholders.of(statement.sql()).isEmpty()) {
            return statement;
        }
        boolean withValues = statement.unfilled().isEmpty();
        List<Map<String, String>> samples = statement.samples();
        String sql = SharedExpressions.unified(
                parse(withValues ? statement.sql() : withLists(statement.sql())),
                (one, other) -> !withValues
                        || samples.stream()
                                .allMatch(values ->
                                        values.getOrDefault(one, one).equals(values.getOrDefault(other, other))));
        Predicate<String> isInteger = placeholder ->
                samples.stream().allMatch(values -> Ints.tryParse(values.getOrDefault(placeholder, "")) != null);
        sql = TypeHints.added(parse(TypedLiterals.asCasts(sql)), withValues ? isInteger : null);
        return renamed(statement.withSql(sql), Maps.toMap(Placeholders.of(sql), placeholder -> placeholder));
    }

    private static SqlTree parse(String sql) {
        return SqlParser.statementOrOpaque(sql, Dialect.POSTGRESQL);
    }

    /** Expands a list of unknown length to three items, since a single item would be planned as an equality. */
    private static String withLists(String sql) {
        if (!sql.contains(MORE_ITEMS)) {
            return sql;
        }
        Iterator<String> unused = Placeholders.unused(sql);
        SqlTree tree = parse(sql);
        TextEdits edits = new TextEdits(sql);
        for (Constant item : tree.root().all(Constant.class)) {
            tree.span(item)
                    .map(SqlTree.Span::end)
                    .filter(end -> item.isPlaceholder()
                            && sql.substring(end).stripLeading().startsWith(MORE_ITEMS))
                    .ifPresent(end -> edits.replace(
                            end,
                            sql.indexOf(MORE_ITEMS, end) + MORE_ITEMS.length(),
                            ", " + unused.next() + ", " + unused.next()));
        }
        return edits.result();
    }

    private static Map<String, String> numbers(String sql) {
        Map<String, String> numbers = new HashMap<>();
        Placeholders.of(sql).forEach(placeholder -> numbers.put(placeholder, "$" + (numbers.size() + 1)));
        return numbers;
    }

    /** Renames the placeholders, and drops the values of those that the text no longer has. */
    private static Statement renamed(Statement statement, Map<String, String> names) {
        List<String> placeholders = Placeholders.of(statement.sql());
        List<Map<String, String>> samples = statement.samples().stream()
                .<Map<String, String>>map(values -> placeholders.stream()
                        .filter(values::containsKey)
                        .collect(ImmutableMap.toImmutableMap(
                                name -> requireNonNull(names.get(name)), name -> requireNonNull(values.get(name)))))
                .distinct()
                .toList();
        return statement.with(Placeholders.fill(statement.sql(), names), samples);
    }
}
