package dev.sqlverdict.sqlite.access;

import dev.sqlverdict.analysis.ConditionClassifier;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.AccessCondition;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.parse.SqlPrinter;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.BiFunction;

/** Classifies a query's conditions on one of its tables, and counts their selectivities where it can. */
final class SqliteConditionClassifier extends ConditionClassifier {
    private static final double UNKNOWN_EQUALITY = 0.01;
    private static final double UNKNOWN = 0.3;

    private final Relation relation;
    private final Table table;
    private final BiFunction<Table, String, OptionalDouble> counter;

    SqliteConditionClassifier(FromItem entry, BiFunction<Table, String, OptionalDouble> counter) {
        super(entry.relation(), Dialect.SQLITE, Integer.MAX_VALUE);
        this.relation = entry.relation();
        this.table = entry.table().orElseThrow();
        this.counter = counter;
    }

    @Override
    protected String sql(Expr expr) {
        return SqlPrinter.print(expr, relation, Dialect.SQLITE);
    }

    @Override
    protected double share(AccessCondition condition, List<Expr> conjuncts) {
        if (condition.columns().isEmpty()) {
            // A test of other tables, within an OR, may let any row of this one pass.
            return 1;
        }
        OptionalDouble counted =
                condition.correlated() ? OptionalDouble.empty() : counter.apply(table, condition.sql());
        return Math.max(counted.orElseGet(() -> guess(condition)), 1 / Math.max(1, table.rows()));
    }

    private double guess(AccessCondition condition) {
        return switch (condition.kind()) {
            case EITHER -> condition.shareOfArms();
            case EQUAL, ANY_OF ->
                condition.columns().stream()
                        .flatMap(name -> table.column(name).map(Column::statistics).stream())
                        .mapToDouble(statistics -> (1 - statistics.nullShare()) / Math.max(1, statistics.distinct()))
                        .min()
                        .orElse(UNKNOWN_EQUALITY);
            default -> UNKNOWN;
        };
    }
}
