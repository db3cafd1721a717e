package dev.sqlverdict.sqlite.access;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sqlverdict.analysis.ConditionClassifier;
import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Condition;
import dev.sqlverdict.generate.bulk.Join;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Functions;
import dev.sqlverdict.sql.ast.Operator;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalDouble;
import java.util.Set;

/** The single-table conditions and the joins of a workload, which generated rows must be able to satisfy. */
public record Demands(SetMultimap<Name, Selectivity> conditions, Set<Join> joins) {
    /** Reads statements whose placeholders have been filled. The selectivities are left unknown. */
    public static Demands of(List<String> statements, Catalog catalog) {
        Demands demands = new Demands(LinkedHashMultimap.create(), new LinkedHashSet<>());
        for (Block block : statements.stream()
                .flatMap(sql -> Block.all(sql, catalog).stream())
                .toList()) {
            for (FromItem entry : block.stored()) {
                Table table = entry.table().orElseThrow();
                ConditionClassifier reader = new SqliteConditionClassifier(entry, (any, sql) -> OptionalDouble.empty());
                List<Expr> plain = block.conditions(entry).stream()
                        .filter(each -> each.all(Expr.Subquery.class).isEmpty() && Functions.isRepeatable(each))
                        .toList();
                reader.conditions(plain).forEach(condition -> demands.add(table, condition));
                for (Expr condition : plain) {
                    Restriction.of(condition, entry.relation()).forEach(test -> demands.addJoin(table, test, catalog));
                }
            }
        }
        return demands;
    }

    private void addJoin(Table table, Restriction test, Catalog catalog) {
        if (test.operator().equals(Operator.EQUAL)
                && test.operand() instanceof Ref own
                && test.values().get(0) instanceof Ref other) {
            Name target = ObjectNames.of(other.relation().origin());
            if (catalog.table(target).flatMap(each -> each.column(other.name())).isPresent()) {
                joins.add(new Join(table.name(), List.of(own.name()), target, List.of(other.name())));
            }
        }
    }

    private void add(Table table, Condition condition) {
        if (condition.is(Condition.Kind.EITHER)) {
            condition.arms().stream().flatMap(List::stream).forEach(arm -> add(table, arm));
        } else if (!condition.correlated() && !condition.columns().isEmpty()) {
            boolean listsValues = condition.is(Condition.Kind.EQUAL, Condition.Kind.ANY_OF)
                    && !condition.constants().isEmpty();
            Selectivity.Equality equality = condition
                    .key()
                    .column()
                    .filter(column -> listsValues)
                    .map(column -> new Selectivity.Equality(column, condition.constants()))
                    .orElse(null);
            conditions.put(table.name(), new Selectivity(condition.sql(), Selectivity.UNKNOWN, equality));
        }
    }
}
