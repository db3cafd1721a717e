package dev.sqlverdict.postgres.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.sqlverdict.evidence.Condition.Kind;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.generate.bulk.Join;
import dev.sqlverdict.generate.bulk.Selectivity;
import dev.sqlverdict.generate.bulk.Selectivity.Equality;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Phrase;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The conditions on single tables that a plan tests, with unknown shares, and the columns by which it joins tables.
 *
 * @param conditions each test alone, those on one operand together, and those of one scan together
 */
public record PlanConditions(SetMultimap<Name, Selectivity> conditions, Set<Join> joins) {
    private static final List<String> DETAILS =
            List.of("Filter", "Index Cond", "Recheck Cond", "Join Filter", "Hash Cond", "Merge Cond");
    /** Their conditions are repeated by the step above, or test groups and not rows. */
    private static final Set<String> SKIPPED = Set.of("Bitmap Index Scan", "Aggregate", "Group", "WindowAgg");

    private static final int MAX_ARMS = 16;

    public static PlanConditions of(Collection<Plan> plans) {
        PlanConditions all = new PlanConditions(LinkedHashMultimap.create(), new LinkedHashSet<>());
        plans.forEach(all::add);
        return all;
    }

    private void add(Plan plan) {
        Map<String, Name> tables = new HashMap<>();
        plan.root().steps().forEach(step -> {
            if (step.alias() != null && step.table() != null) {
                tables.put(step.alias(), step.table());
            }
        });
        ListMultimap<List<String>, List<String>> equated = LinkedListMultimap.create();
        plan.root().steps().filter(step -> !SKIPPED.contains(step.operation())).forEach(step -> {
            List<Phrase> conjuncts = DETAILS.stream()
                    .flatMap(detail -> step.detail(detail).stream())
                    .flatMap(text -> Comparison.conjuncts(Phrase.of(text)).stream())
                    .toList();
            add(conjuncts, tables);
            conjuncts.forEach(conjunct -> Comparison.of(conjunct)
                    .filter(comparison -> comparison.operator().equals("="))
                    .ifPresent(comparison -> {
                        equate(bare(comparison.left()), bare(comparison.right()), equated);
                        equate(bare(comparison.right()), bare(comparison.left()), equated);
                    }));
        });
        equated.asMap().forEach((aliases, pairs) -> {
            Name table = tables.get(aliases.get(0));
            Name target = tables.get(aliases.get(1));
            if (table != null && target != null) {
                joins.add(new Join(
                        table,
                        pairs.stream().map(pair -> pair.get(0)).toList(),
                        target,
                        pairs.stream().map(pair -> pair.get(1)).toList()));
            }
        });
    }

    private void add(List<Phrase> conjuncts, Map<String, Name> tables) {
        ListMultimap<String, Phrase> byAlias = LinkedListMultimap.create();
        for (Phrase conjunct : conjuncts) {
            List<Phrase> arms = conjunct.unwrapped().split("or");
            if (arms.size() > 1 && arms.size() <= MAX_ARMS) {
                arms.forEach(arm -> add(Comparison.conjuncts(arm), tables));
            }
            Set<String> aliases = Scope.qualifiers(conjunct.text());
            Phrase local = Scope.localize(conjunct.text(), aliases).unwrapped();
            if (aliases.size() == 1 && tables.keySet().containsAll(aliases) && Scope.isSelfContained(local)) {
                byAlias.put(Iterables.getOnlyElement(aliases), local);
            }
        }
        byAlias.asMap().forEach((alias, tests) -> {
            Name table = requireNonNull(tables.get(alias));
            tests.forEach(
                    test -> conditions.put(table, new Selectivity(test.text(), Selectivity.UNKNOWN, equality(test))));
            Stream.concat(
                            Multimaps.index(
                                    tests,
                                    test -> Comparison.of(test)
                                            .map(Comparison::left)
                                            .orElse(test)
                                            .text())
                                    .asMap()
                                    .values()
                                    .stream(),
                            Stream.of(tests))
                    .filter(together -> together.size() > 1)
                    .map(together ->
                            together.stream().map(test -> "(" + test + ")").collect(joining(" AND ")))
                    .forEach(all -> conditions.put(table, new Selectivity(all, Selectivity.UNKNOWN, null)));
        });
    }

    private static @Nullable Equality equality(Phrase test) {
        return Comparison.of(test)
                .filter(comparison -> test.split("or").size() == 1
                        && (comparison.kind() == Kind.EQUAL || comparison.kind() == Kind.ANY_OF)
                        && !comparison.constants().isEmpty()
                        && bare(comparison.left()).size() == 1
                        && bare(comparison.left()).token(0).isName())
                .map(comparison -> new Equality(bare(comparison.left()).token(0).name(), comparison.constants()))
                .orElse(null);
    }

    private static void equate(Phrase one, Phrase other, ListMultimap<List<String>, List<String>> equated) {
        if (Stream.of(one, other).allMatch(column -> column.size() == 3 && column.has(1, "."))) {
            equated.put(
                    List.of(one.token(0).name(), other.token(0).name()),
                    List.of(one.token(2).name(), other.token(2).name()));
        }
    }

    /** Plans show a varchar cast to text. */
    private static Phrase bare(Phrase operand) {
        Phrase phrase = operand.unwrapped();
        return phrase.size() == 3 && phrase.has(1, "::", "text")
                ? phrase.slice(0, 1).unwrapped()
                : phrase;
    }
}
