package dev.sqlverdict.workload;

import com.google.common.base.Ascii;
import dev.sqlverdict.analysis.PlaceholderUse;
import dev.sqlverdict.analysis.PlaceholderUse.Role;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.DataType.Family;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Placeholders;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Constant;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Select;
import dev.sqlverdict.sql.ast.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Decides whether {@code @delta}, in a statement without values, is a placeholder or PostgreSQL's absolute value of a column. It can
 * be the operator only where the statement's tables have a numeric column of that name.
 */
public final class AtSigns {
    private static final Set<Family> NUMBERS = Set.of(Family.INTEGER, Family.DECIMAL, Family.FLOAT);

    private final Catalog catalog;
    private final boolean workloadUsesAtPlaceholders;

    public AtSigns(Workload workload, Catalog catalog) {
        this.catalog = catalog;
        workloadUsesAtPlaceholders = workload.statements().stream().anyMatch(this::hasCertainPlaceholder);
    }

    /**
     * The statement, with a space after each sign that is the operator.
     *
     * @throws Failure if both readings are plausible
     */
    public Statement resolve(Statement statement) {
        List<String> names = names(statement);
        if (names.isEmpty() || hasCertainPlaceholder(statement)) {
            return statement;
        }
        Node tree = statement.parsed(catalog.dialect()).root();
        boolean operators = names.stream().allMatch(name -> isUsedAsColumn(name, tree));
        if (operators && !workloadUsesAtPlaceholders) {
            return statement.withSql(Placeholders.withAtOperators(statement.sql(), List.of()));
        }
        if (!operators && workloadUsesAtPlaceholders) {
            return statement;
        }
        String column = names.get(0).substring(1);
        throw new Failure("@" + column + " may be a placeholder, or the absolute value of the column " + column
                + "; write :" + column + " for the placeholder, or abs(" + column + ")");
    }

    /** A rewrite has no placeholder that its original lacks. */
    public String resolveRewrite(String rewrite, Statement original) {
        return catalog.dialect().withAtOperators(rewrite, names(original));
    }

    private static List<String> names(Statement statement) {
        return Placeholders.of(statement.sql()).stream()
                .filter(name -> name.startsWith("@"))
                .toList();
    }

    private boolean hasCertainPlaceholder(Statement statement) {
        return names(statement).stream()
                .anyMatch(name -> catalog.dialect() != Dialect.POSTGRESQL
                        || !statement.unfilled().contains(name)
                        || standsForValue(
                                name, statement.parsed(catalog.dialect()).root())
                        || !namesNumericColumn(name, statement));
    }

    private boolean namesNumericColumn(String name, Statement statement) {
        return References.tables(statement.bound(catalog).root()).values().stream()
                .flatMap(table -> table.column(column(name)).stream())
                .anyMatch(column -> NUMBERS.contains(column.type().family()));
    }

    /** As in {@code id = @id}, {@code LIMIT @size} and {@code VALUES (@id)}. */
    private static boolean standsForValue(String name, Node statement) {
        return PlaceholderUse.all(statement).stream()
                        .filter(use -> use.placeholder().sql().equals(name))
                        .anyMatch(use -> use.role() == Role.LIMIT
                                || use.role() == Role.OFFSET
                                || (use.operand() != null
                                        && Item.nameOf(use.operand()).equals(column(name))))
                || (statement instanceof Dml write
                        && write.verb() == Dml.Verb.INSERT
                        && write.all(FromItem.class).size() == 1);
    }

    /** Whether it stands only where a placeholder would be pointless: compared with a constant, or as a query's result or order. */
    private static boolean isUsedAsColumn(String name, Node statement) {
        List<Expr> pointless = new ArrayList<>();
        if (statement instanceof Select select) {
            pointless.addAll(select.exprs());
            pointless.addAll(select.groupBy());
            select.page().order().forEach(key -> pointless.add(key.expr()));
        }
        for (Expr condition : statement.all(Expr.class)) {
            Restriction.readings(condition).stream()
                    .limit(1)
                    .filter(test -> test.operator().isComparison()
                            && test.values().get(0) instanceof Constant other
                            && (other.isNumber()
                                    || (other.isPlaceholder() && !other.sql().startsWith("@"))))
                    .forEach(test -> pointless.add(test.operand()));
        }
        return Collections.frequency(pointless, new Constant(name, Types.UNTYPED, Constant.Form.PLACEHOLDER, name))
                == Collections.frequency(PlaceholderUse.placeholdersIn(statement), name);
    }

    private static String column(String name) {
        return Ascii.toLowerCase(name.substring(1));
    }
}
