package dev.sqlverdict.sqlite.access;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.sqlverdict.analysis.ConditionClassifier;
import dev.sqlverdict.analysis.Restriction;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.AccessCondition;
import dev.sqlverdict.generate.bulk.EquiJoin;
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
public record WorkloadConditions(SetMultimap<Name, Selectivity> conditions, Set<EquiJoin> joins) {
    /** Reads statements whose placeholders have been filled. The selectivities are left unknown. */
    public static WorkloadConditions of(List<String> statements, Catalog catalog) {
        WorkloadConditions workloadConditions =
                new WorkloadConditions(LinkedHashMultimap.create(), new LinkedHashSet<>());
        for (QueryBlock block : statements.stream()
                .flatMap(sql -> QueryBlock.all(sql, catalog).stream())
                .toList()) {
            for (FromItem entry : block.stored()) {
                Table table = entry.table().orElseThrow();
                ConditionClassifier reader = new SqliteConditionClassifier(entry, (any, sql) -> OptionalDouble.empty());
                List<Expr> plain = block.conditions(entry).stream()
                        .filter(each -> each.all(Expr.Subquery.class).isEmpty() && Functions.isRepeatable(each))
                        .toList();
                reader.conditions(plain).forEach(condition -> workloadConditions.add(table, condition));
                for (Expr condition : plain) {
                    Restriction.of(condition, entry.relation())
                            .forEach(test -> workloadConditions.addJoin(table, test, catalog));
                }
            }
        }
        return workloadConditions;
    }

    private void addJoin(Table table, Restriction test, Catalog catalog) {
        if (test.operator().equals(Operator.EQUAL)
                && test.operand() instanceof Ref own
                && test.values().get(0) instanceof Ref other) {
            Name target = ObjectNames.of(other.relation().origin());
            if (catalog.table(target).flatMap(each -> each.column(other.name())).isPresent()) {
                joins.add(new EquiJoin(table.name(), List.of(own.name()), target, List.of(other.name())));
            }
        }
    }

    private void add(Table table, AccessCondition condition) {
        if (condition.is(AccessCondition.Kind.EITHER)) {
            condition.arms().stream().flatMap(List::stream).forEach(arm -> add(table, arm));
        } else if (!condition.correlated() && !condition.columns().isEmpty()) {
            boolean listsValues = condition.is(AccessCondition.Kind.EQUAL, AccessCondition.Kind.ANY_OF)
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
