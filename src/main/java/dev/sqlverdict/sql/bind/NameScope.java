package dev.sqlverdict.sql.bind;

import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Field;
import dev.sqlverdict.sql.ast.Item;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Relation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns and CTEs that names can refer to at one level of a statement.
 *
 * @param columns every column of this level, for qualified names
 * @param visible what a bare name or a star finds, in order: USING merges some columns
 * @param aliases result columns that a bare name finds if no column has it, as SQLite allows
 */
record NameScope(
        @Nullable NameScope outer,
        Map<String, Relation> ctes,
        List<Ref> columns,
        List<Item> visible,
        List<Item> aliases) {
    static final NameScope TOP = new NameScope(null, Map.of(), List.of(), List.of(), List.of());

    NameScope nested() {
        return new NameScope(this, ctes, List.of(), List.of(), List.of());
    }

    NameScope withCte(Relation cte) {
        Map<String, Relation> more = new HashMap<>(ctes);
        more.put(cte.name(), cte);
        return new NameScope(outer, more, columns, visible, aliases);
    }

    NameScope withColumns(List<Ref> all, List<Item> bare) {
        return new NameScope(outer, ctes, all, bare, aliases);
    }

    NameScope withAliases(List<Item> items) {
        return new NameScope(outer, ctes, columns, visible, items);
    }

    /** Returns this level with the relation as its only one. */
    NameScope of(Relation relation) {
        return withColumns(
                relation.columns(),
                relation.fields().stream()
                        .map(field -> new Item(new Ref(relation, field, false), field.name(), true))
                        .toList());
    }

    NameScope plus(NameScope other) {
        return withColumns(Expr.concat(columns, other.columns), Expr.concat(visible, other.visible));
    }

    /** Makes every column nullable, as an outer join or a grouping set does. */
    NameScope orNull() {
        Mapper blanking = Mapper.deep(node -> node instanceof Ref ref ? ref.orNull() : null);
        return withColumns(blanking.on(columns), blanking.on(visible));
    }

    /** Returns this level and the enclosing ones, innermost first. */
    List<NameScope> levels() {
        return Stream.iterate(this, Objects::nonNull, NameScope::outer).toList();
    }

    /** Returns the columns of the innermost relation with this name. */
    List<Ref> columnsOf(String relation) {
        List<Ref> own = columns.stream()
                .filter(ref -> ref.relation().name().equals(relation))
                .toList();
        return own.isEmpty() && outer != null ? outer.columnsOf(relation) : own;
    }

    /** Returns everything that an unqualified name may mean at this level. */
    List<Expr> find(String name) {
        List<Item> found =
                visible.stream().filter(item -> item.name().equals(name)).toList();
        return (found.isEmpty()
                        ? aliases.stream()
                                .filter(item -> item.name().equals(name))
                                .limit(1)
                        : found.stream())
                .map(Item::expr)
                .toList();
    }

    /** Returns the relations of this level whose columns are not all known. */
    List<Relation> openRelations() {
        return columns.stream()
                .filter(ref -> ref.field().equals(Field.UNKNOWN_COLUMNS))
                .map(Ref::relation)
                .toList();
    }
}
