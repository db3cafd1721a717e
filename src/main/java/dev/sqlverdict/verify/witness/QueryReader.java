package dev.sqlverdict.verify.witness;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Token;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads from a query which rows it needs to return one: a slot for each mention of a table, through views and WITH queries, and
 * a condition on their cells. It has no grammar, and passes over what it does not know.
 */
final class QueryReader {

    private final Outline outline;
    private final ExpressionReader expressions;
    private final FromReader sources;

    QueryReader(Catalog catalog, Outline outline) {
        this.outline = outline;
        this.expressions = new ExpressionReader(outline, this::query);
        this.sources = new FromReader(catalog, outline, expressions, this::query);
    }

    Condition read(String sql) {
        Relation result = query(Phrase.of(sql), Scope.within(null));
        result.outputs().forEach(output -> output.expressions().forEach(outline::note));
        return result.condition();
    }

    private Relation query(Phrase whole, Scope outer) {
        Phrase query = whole.unwrapped();
        if (query.has(0, "with")) {
            return withCommonTables(query.from(query.has(1, "recursive") ? 2 : 1), query.has(1, "recursive"), outer);
        }
        List<Relation> branches = new ArrayList<>();
        for (int start = 0; start < query.size(); ) {
            int end = next(query, start, index -> query.token(index).isAny("union", "intersect", "except"));
            branches.add(select(query.slice(start, end), outer));
            start = end + (query.token(end + 1).isAny("all", "distinct") ? 2 : 1);
        }
        return branches.size() == 1 ? branches.get(0) : combined(branches, query);
    }

    private Relation withCommonTables(Phrase query, boolean recursive, Scope outer) {
        Scope scope = outer;
        int start = 0;
        while (start < query.size()) {
            int body = next(query, start + query.from(start).find("as"), index -> query.has(index, "("));
            String name = query.token(start).name();
            Phrase columns = query.inner(start + 1);
            // A recursive query is followed for one round.
            for (int round = recursive ? 0 : 1; round < 2; round++) {
                scope = scope.with(name, new Scope.CommonTable(query.inner(body), columns, scope));
            }
            start = next(query, body + 1, index -> query.token(index).isAny(",", "select", "values", "table", "("));
            if (!query.has(start, ",")) {
                break;
            }
            start++;
        }
        return query(query.from(start), scope);
    }

    private Relation combined(List<Relation> branches, Phrase query) {
        List<Relation.Output> first =
                branches.isEmpty() ? List.of() : branches.get(0).outputs();
        List<Condition> conditions = new ArrayList<>(Lists.transform(branches, Relation::condition));
        List<Condition> sameRow = new ArrayList<>();
        List<Relation.Output> outputs = new ArrayList<>();
        for (int column = 0; column < first.size(); column++) {
            int position = column;
            List<String> all = branches.stream()
                    .filter(branch -> position < branch.outputs().size())
                    .flatMap(branch -> branch.outputs().get(position).expressions().stream())
                    .limit(ExpressionReader.MAX_VARIANTS)
                    .toList();
            outputs.add(new Relation.Output(first.get(column).name(), all));
            if (query.contains("intersect") || query.contains("except") || !query.contains("all")) {
                all.stream()
                        .skip(1)
                        .forEach(other -> sameRow.add(outline.condition("(" + all.get(0) + ") = (" + other + ")")));
            }
        }
        Condition same = new Condition.All(sameRow);
        conditions.add(query.contains("intersect") ? same : new Condition.Either(same));
        return new Relation("", outputs, new Condition.All(conditions));
    }

    private Relation select(Phrase select, Scope outer) {
        if (select.has(0, "(")) {
            return query(select.inner(0), outer);
        } else if (select.has(0, "table")) {
            return sources.named(select.from(1), outer);
        } else if (select.has(0, "values")) {
            return values(select.from(1), outer);
        }
        Scope scope = Scope.within(outer);
        List<Condition> conditions = new ArrayList<>();
        Map<String, Phrase> clauses = clauses(select);
        Phrase none = select.slice(0, 0);
        sources.read(clauses.getOrDefault("from", none), scope, conditions);
        for (String filter : List.of("where", "having")) {
            conditions.add(expressions.condition(clauses.getOrDefault(filter, none), scope));
        }
        Phrase items = clauses.getOrDefault("select", none);
        List<Phrase> others = new ArrayList<>();
        if (items.has(0, "distinct", "on")) {
            others.add(items.inner(2));
        }
        items = items.from(items.has(0, "distinct", "on") ? 3 : items.token(0).isAny("distinct", "all") ? 1 : 0);
        List<Relation.Output> outputs = items.split(",").stream()
                .flatMap(item -> outputs(item, scope, conditions))
                .toList();
        Stream.of("group", "window", "order").forEach(clause -> others.add(clauses.getOrDefault(clause, none)));
        others.stream()
                .flatMap(list -> list.split(",").stream())
                .forEach(item -> expressions.read(item, scope, conditions).forEach(outline::note));
        if (select.has(1, "distinct") || clauses.containsKey("group") || clauses.containsKey("order")) {
            outputs.forEach(output -> output.expressions().forEach(outline::note));
        }
        return new Relation("", outputs, new Condition.All(conditions));
    }

    private static Map<String, Phrase> clauses(Phrase select) {
        Map<String, Phrase> clauses = new HashMap<>();
        for (int start = 0; start < select.size(); ) {
            int end = next(select, start + 1, index -> startsClause(select, index));
            clauses.putIfAbsent(select.token(start).name(), select.slice(start + 1, end));
            start = end;
        }
        return clauses;
    }

    private static boolean startsClause(Phrase select, int index) {
        return !select.token(index - 1).isAny(".", "as", "distinct", "within")
                && select.token(index)
                        .isAny(
                                "from", "where", "group", "having", "window", "order", "limit", "offset", "fetch",
                                "for");
    }

    private Stream<Relation.Output> outputs(Phrase item, Scope scope, List<Condition> conditions) {
        int last = item.size() - 1;
        if (item.has(last, "*")) {
            return scope.relations().stream()
                    .filter(relation -> last == 0
                            || relation.alias().equals(item.token(last - 2).name()))
                    .flatMap(relation -> relation.outputs().stream());
        }
        Token before = item.token(last - 1);
        boolean bareAlias = item.token(last).isName()
                && !item.token(last).isAny("end", "null", "true", "false")
                && (before.isName() || before.isLiteral() || before.isAny("(", "["))
                && !before.isAny("not", "and", "or", "is", "over", "like", "from");
        Phrase value = item.slice(0, before.is("as") ? last - 1 : bareAlias ? last : item.size());
        Token name = item.token(last).isName() ? item.token(last) : item.token(0);
        return Stream.of(new Relation.Output(name.name(), expressions.read(value, scope, conditions)));
    }

    private Relation values(Phrase rows, Scope scope) {
        List<Relation> branches = new ArrayList<>();
        for (Phrase row : Iterables.limit(rows.split(","), ExpressionReader.MAX_VARIANTS)) {
            List<Relation.Output> outputs = new ArrayList<>();
            for (Phrase item : row.inner(0).split(",")) {
                outputs.add(new Relation.Output(
                        "column" + (outputs.size() + 1), expressions.read(item, scope, new ArrayList<>())));
            }
            branches.add(new Relation("", outputs, Condition.always()));
        }
        return combined(branches, rows);
    }

    /** The first position from the start on that passes the test, or the end. */
    static int next(Phrase phrase, int start, IntPredicate test) {
        return IntStream.range(start, phrase.size()).filter(test).findFirst().orElse(phrase.size());
    }
}
