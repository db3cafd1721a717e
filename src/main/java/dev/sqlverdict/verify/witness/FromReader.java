package dev.sqlverdict.verify.witness;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/** Reads FROM clauses: joins, subqueries, functions, WITH queries, views and tables. */
final class FromReader {
    private static final int MAX_RELATIONS = 300;
    private static final String[] JOIN_WORDS = {"join", "inner", "left", "right", "full", "outer", "cross", "natural"};

    private final Catalog catalog;
    private final Outline outline;
    private final ExpressionReader expressions;
    private final BiFunction<Phrase, Scope, Relation> subqueries;
    private int relations;

    FromReader(
            Catalog catalog,
            Outline outline,
            ExpressionReader expressions,
            BiFunction<Phrase, Scope, Relation> subqueries) {
        this.catalog = catalog;
        this.outline = outline;
        this.expressions = expressions;
        this.subqueries = subqueries;
    }

    /** Adds the relations to the scope, and their conditions to the list. */
    void read(Phrase from, Scope scope, List<Condition> conditions) {
        IntPredicate joins =
                index -> from.token(index).isAny(JOIN_WORDS) && (from.has(index, "join") || !from.has(index + 1, "("));
        for (int start = 0; start < from.size(); ) {
            int first = QueryReader.next(from, start, joins.negate().and(index -> !from.has(index, ",")));
            int end = QueryReader.next(from, first, joins.or(index -> from.has(index, ",")));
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
                    : item.from(item.find("using")).inner(1).split(",").stream()
                            .map(name -> name.token(0).name());
            shared.forEach(name -> own.add(equalIn(left, right, name)));
            boolean outerJoin = kind.contains("left") || kind.contains("right") || kind.contains("full");
            conditions.add(outerJoin ? new Condition.Either(new Condition.All(own)) : new Condition.All(own));
            start = end;
        }
    }

    private Condition equalIn(List<Relation> left, List<Relation> right, String column) {
        List<List<String>> sides = Stream.of(left, right)
                .flatMap(side -> new Scope(null, Map.of(), side).column(null, column).stream())
                .map(Relation.Output::expressions)
                .toList();
        return sides.size() == 2 ? expressions.compared(sides.get(0), "=", sides.get(1)) : Condition.always();
    }

    private void source(Phrase item, Scope scope, List<Condition> conditions) {
        if (item.has(0, "(") && !ExpressionReader.isQuery(item.inner(0))) {
            read(item.inner(0), scope, conditions);
            return;
        }
        int end = item.has(1, ".") ? 3 : 1;
        String name = item.token(end - 1).name();
        Relation relation;
        if (item.has(0, "(")) {
            relation = subqueries.apply(item.inner(0), scope);
        } else if (item.has(end, "(")) {
            // One value stands for all: the last, since the first is what a wrong rewrite would look at.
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

    Relation named(Phrase item, Scope scope) {
        Relation unknown = new Relation("", List.of(), Condition.always());
        if (++relations > MAX_RELATIONS) {
            return unknown;
        }
        String schema = item.has(1, ".") ? item.token(0).name() : null;
        String name = item.token(schema == null ? 0 : 2).name();
        return scope.commonTable(name)
                .filter(common -> schema == null)
                .map(common -> subqueries.apply(common.query(), common.scope()).renamed(name, common.columns()))
                .or(() -> catalog.resolve(schema, name).map(this::stored))
                .orElse(unknown);
    }

    private Relation stored(Table table) {
        if (table.definition() != null) {
            Relation view =
                    subqueries.apply(Phrase.of(table.definition()).split(";").get(0), Scope.within(null));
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
}
