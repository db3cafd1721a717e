package dev.sqlverdict.postgres.parameter;

import com.google.common.primitives.Ints;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Lexer;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Token;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables, joins and expressions of a statement that was planned with {@link Markers}. */
final class MarkedPlan {
    private static final List<String> CONDITIONS = List.of(
            "Index Cond",
            "Recheck Cond",
            "Filter",
            "Hash Cond",
            "Merge Cond",
            "Join Filter",
            "Run Condition",
            "One-Time Filter");
    private static final List<String> OTHER_EXPRESSIONS = List.of("Order By", "Sort Key", "Output");

    /**
     * One mention of a table.
     *
     * @param zone the same for those whose rows must match each other: a subplan and the absent side of an anti-join have their own
     */
    record Mention(String alias, Table table, int zone) {
        /** A table's own hash would read all its statistics. */
        @Override
        public int hashCode() {
            return alias.hashCode();
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Mention mention
                    && alias.equals(mention.alias)
                    && table.name().equals(mention.table.name());
        }
    }

    private final Catalog catalog;
    private final Map<String, Mention> mentions = new LinkedHashMap<>();

    /** For a subquery or CTE, the step that reads it. */
    private final Map<String, Plan.Step> derived = new HashMap<>();

    /** The column behind each result name that the statement gives, which the plan does not tell. */
    private final Map<String, String> renamed = new HashMap<>();

    private final Set<String> conditions = new LinkedHashSet<>();
    private final Set<String> groupConditions = new LinkedHashSet<>();
    private final Set<String> others = new LinkedHashSet<>();
    private int zones;

    MarkedPlan(String sql, Plan plan, Catalog catalog) {
        this.catalog = catalog;
        List<Token> tokens = Lexer.code(sql);
        for (int index = 1; index + 1 < tokens.size(); index++) {
            Token column = tokens.get(
                    is(tokens, index - 4, "min", "max") && is(tokens, index - 1, ")") ? index - 2 : index - 1);
            if (tokens.get(index).is("as")
                    && column.isName()
                    && tokens.get(index + 1).isName()) {
                renamed.putIfAbsent(tokens.get(index + 1).name(), column.name());
            }
        }
        read(plan.root(), 0);
    }

    /** What rows must pass, each part of an AND by itself. */
    List<Phrase> conditions() {
        return conditions.stream()
                .flatMap(text -> conjuncts(Markers.read(withLists(text))))
                .toList();
    }

    /** What groups of rows must pass. */
    List<Phrase> groupConditions() {
        return groupConditions.stream().map(Markers::read).toList();
    }

    /** What is computed from the rows that pass. */
    List<Phrase> otherExpressions() {
        return others.stream().map(Markers::read).toList();
    }

    /** Empty unless it reads columns, and only those of tables. A subquery's column is taken for a table's of the same name. */
    Optional<Expression> resolve(Phrase phrase) {
        List<Token> tokens = Lexer.code(phrase.text());
        Map<Token, String> changes = new HashMap<>();
        Set<Mention> found = new LinkedHashSet<>();
        boolean single = Set.copyOf(mentions.values()).size() == 1;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            if (!token.isName() || is(tokens, index - 1, "::", ".") || is(tokens, index + 1, "(")) {
                continue;
            }
            if (is(tokens, index + 1, ".") && !is(tokens, index + 3, "(")) {
                String name = tokens.get(index + 2).name();
                String column = derived.containsKey(token.name()) ? renamed.getOrDefault(name, name) : name;
                changes.put(tokens.get(index + 2), Quoting.identifier(column));
                Optional<Mention> mention = mention(token.name(), column);
                if (mention.isEmpty()) {
                    return Optional.empty();
                }
                found.add(mention.get());
                changes.put(token, Quoting.identifier(mention.get().alias()));
            } else if (single && token.text().equals(Quoting.identifier(token.name()))) {
                // Where there is one table, a plan leaves the qualifiers out of all but its conditions.
                Mention only = mentions.values().iterator().next();
                if (only.table().column(token.name()).isPresent()) {
                    found.add(only);
                    changes.put(token, Quoting.identifier(only.alias()) + "." + token.text());
                }
            }
        }
        return found.isEmpty() || Markers.needsPlan(phrase)
                ? Optional.empty()
                : Optional.of(new Expression(
                        Phrase.of(Lexer.replace(phrase.text(), token -> changes.getOrDefault(token, token.text()))),
                        List.copyOf(found)));
    }

    private void read(Plan.Step step, int zone) {
        String alias = step.alias();
        Optional<Table> table = Optional.ofNullable(step.table()).flatMap(catalog::table);
        if (alias != null && table.isPresent()) {
            String shared = table.get().partitionOf() == null ? alias : withoutNumber(alias);
            Mention mention =
                    mentions.computeIfAbsent(shared, name -> new Mention(name, catalog.root(table.get()), zone));
            mentions.putIfAbsent(alias, mention);
        } else if (alias != null) {
            derived.put(alias, step);
        }
        Set<String> kind = step.operation().equals("Aggregate") ? groupConditions : conditions;
        CONDITIONS.forEach(name -> kind.addAll(step.detail(name)));
        OTHER_EXPRESSIONS.forEach(name -> others.addAll(step.detail(name)));
        String absent = step.detail("Join Type").contains("Anti")
                ? "Inner"
                : step.detail("Join Type").contains("Right Anti") ? "Outer" : "";
        for (Plan.Step child : step.children()) {
            List<String> relationship = child.detail("Parent Relationship");
            boolean apart = relationship.contains(absent) || relationship.contains("SubPlan");
            read(child, apart ? ++zones : zone);
        }
    }

    /** With the call in place of a column of {@code unnest(list)}, as the plan prints it when the call is in a select list. */
    private String withLists(String condition) {
        List<Token> tokens = Lexer.code(condition);
        Map<Token, String> changes = new HashMap<>();
        for (int index = 0; index + 2 < tokens.size(); index++) {
            Plan.Step step =
                    is(tokens, index + 1, ".") ? derived.get(tokens.get(index).name()) : null;
            String call = step == null ? "" : String.join("", step.detail("Function Call"));
            if (call.startsWith("unnest(") && Phrase.of(call).size() == 2) {
                changes.putAll(Map.of(tokens.get(index), call, tokens.get(index + 1), "", tokens.get(index + 2), ""));
            }
        }
        return Lexer.replace(condition, token -> changes.getOrDefault(token, token.text()));
    }

    private Optional<Mention> mention(String alias, String column) {
        Plan.Step step = derived.get(alias);
        Stream<Mention> candidates = step == null
                ? Stream.ofNullable(mentions.get(alias))
                : Stream.concat(
                        step.steps().flatMap(below -> Stream.ofNullable(mentions.get(below.alias()))),
                        step.operation().equals("CTE Scan") ? mentions.values().stream() : Stream.empty());
        return candidates
                .filter(mention -> mention.table().column(column).isPresent())
                .findFirst();
    }

    private static Stream<Phrase> conjuncts(Phrase phrase) {
        List<Phrase> parts = phrase.unwrapped().split("and");
        return parts.size() == 1 ? parts.stream() : parts.stream().flatMap(MarkedPlan::conjuncts);
    }

    /** A plan names each partition by its parent's alias and a number. */
    private static String withoutNumber(String alias) {
        int mark = alias.lastIndexOf('_');
        return mark > 0 && Ints.tryParse(alias.substring(mark + 1)) != null ? alias.substring(0, mark) : alias;
    }

    private static boolean is(List<Token> tokens, int index, String... expected) {
        return index >= 0 && index < tokens.size() && tokens.get(index).isAny(expected);
    }
}
