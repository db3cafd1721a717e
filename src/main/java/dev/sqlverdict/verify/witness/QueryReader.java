package dev.sqlverdict.verify.witness;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Column;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.generate.Cell;
import dev.sqlverdict.generate.Condition;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Slot;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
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
    private static final int MAX_RELATIONS = 300;
    private static final String[] JOIN_WORDS = {"join", "inner", "left", "right", "full", "outer", "cross", "natural"};

    private final Catalog catalog;
    private final Outline outline;
    private final ExpressionReader expressions;
    private int relations;

    QueryReader(Catalog catalog, Outline outline) {
        this.catalog = catalog;
        this.outline = outline;
        this.expressions = new ExpressionReader(outline, this::query);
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
            return named(select.from(1), outer);
        } else if (select.has(0, "values")) {
            return values(select.from(1), outer);
        }
        Scope scope = Scope.within(outer);
        List<Condition> conditions = new ArrayList<>();
        Map<String, Phrase> clauses = clauses(select);
        Phrase none = select.slice(0, 0);
        from(clauses.getOrDefault("from", none), scope, conditions);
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

    private void from(Phrase from, Scope scope, List<Condition> conditions) {
        IntPredicate joins =
                index -> from.token(index).isAny(JOIN_WORDS) && (from.has(index, "join") || !from.has(index + 1, "("));
        for (int start = 0; start < from.size(); ) {
            int first = next(from, start, joins.negate().and(index -> !from.has(index, ",")));
            int end = next(from, first, joins.or(index -> from.has(index, ",")));
            Phrase kind = from.slice(start, first);
            Phrase item = from.slice(first, end);
            int on = Math.min(item.find("on"), item.find("using"));
            List<Relation> left = List.copyOf(scope.relations());
            List<Condition> own = new ArrayList<>();
            source(item.slice(item.token(0).isAny("lateral", "only") ? 1 : 0, on), scope, own);
            if (item.has(on, "on")) {
                item.from(on + 1).split("on").forEach(part -> own.add(expressions.condition(part, scope)));
            }
            List<Relation> right =
                    scope.relations().subList(left.size(), scope.relations().size());
            Stream<String> shared = kind.contains("natural")
                    ? right.stream()
                            .flatMap(relation -> relation.outputs().stream())
                            .map(Relation.Output::name)
                    : item.has(on, "using")
                            ? item.inner(on + 1).split(",").stream()
                                    .map(name -> name.token(0).name())
                            : Stream.empty();
            shared.forEach(name -> new Scope(null, Map.of(), left)
                    .column(null, name)
                    .ifPresent(one -> new Scope(null, Map.of(), right)
                            .column(null, name)
                            .ifPresent(other ->
                                    own.add(expressions.compared(one.expressions(), "=", other.expressions())))));
            boolean outerJoin = kind.contains("left") || kind.contains("right") || kind.contains("full");
            conditions.add(outerJoin ? new Condition.Either(new Condition.All(own)) : new Condition.All(own));
            start = end;
        }
    }

    private void source(Phrase item, Scope scope, List<Condition> conditions) {
        if (item.has(0, "(") && !ExpressionReader.isQuery(item.inner(0))) {
            from(item.inner(0), scope, conditions);
            return;
        }
        int end = item.has(1, ".") ? 3 : 1;
        String name = item.token(end - 1).name();
        Relation relation;
        if (item.has(0, "(")) {
            relation = query(item.inner(0), scope);
        } else if (item.has(end, "(")) {
            List<String> lastValue = expressions.read(item.slice(0, end + 1), scope, conditions).stream()
                    .map(call -> "(SELECT element FROM " + call
                            + " WITH ORDINALITY AS t (element, place) ORDER BY place DESC FETCH FIRST ROW ONLY)")
                    .toList();
            lastValue.forEach(outline::note);
            end += item.has(end + 1, "with") ? 3 : 1;
            String alias = item.token(item.has(end, "as") ? end + 1 : end).name();
            relation = new Relation(
                    name,
                    List.of(new Relation.Output(alias, lastValue), new Relation.Output("value", lastValue)),
                    Condition.always());
        } else {
            relation = named(item, scope);
        }
        Phrase alias = item.from(item.has(end, "as") ? end + 1 : end);
        conditions.add(relation.condition());
        scope.relations()
                .add(relation.renamed(alias.token(0).isName() ? alias.token(0).name() : name, alias.inner(1)));
    }

    private Relation named(Phrase item, Scope scope) {
        Relation unknown = new Relation("", List.of(), Condition.always());
        if (++relations > MAX_RELATIONS) {
            return unknown;
        }
        String schema = item.has(1, ".") ? item.token(0).name() : null;
        String name = item.token(schema == null ? 0 : 2).name();
        return scope.commonTable(name)
                .filter(common -> schema == null)
                .map(common -> query(common.query(), common.scope()).renamed(name, common.columns()))
                .or(() -> catalog.resolve(schema, name).map(this::stored))
                .orElse(unknown);
    }

    private Relation stored(Table table) {
        if (table.definition() != null) {
            Relation view = query(Phrase.of(table.definition()).split(";").get(0), Scope.within(null));
            if (table.kind() == Table.Kind.MATERIALIZED_VIEW) {
                outline.materializedViews().add(table.name());
            }
            return view.renamed("", Phrase.of(Quoting.identifiers(Lists.transform(table.columns(), Column::name))));
        }
        Slot slot = new Slot(catalog.root(table));
        outline.slots().add(slot);
        Condition inPartition = Condition.always();
        if (table.partitionCondition() != null) {
            Condition.Predicate bounds = Constraints.predicate(table.partitionCondition(), slot);
            outline.read().addAll(bounds.fields());
            outline.aims().add(bounds);
            inPartition = bounds.cells().isEmpty() ? Condition.always() : bounds;
        }
        return new Relation(
                "",
                table.columns().stream()
                        .map(column -> new Relation.Output(
                                column.name(), List.of(outline.mark(new Cell(slot, column.name())))))
                        .toList(),
                inPartition);
    }

    private static int next(Phrase phrase, int start, IntPredicate test) {
        return IntStream.range(start, phrase.size()).filter(test).findFirst().orElse(phrase.size());
    }
}
