package dev.sqlverdict.sql.ast;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.ast.Expr.Ref;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One use of a table or query under a name. A bound relation equals only itself, so two uses of a table are two
 * relations. An unbound relation is just an alias, and equals any other that is written the same way.
 */
public final class Relation {
    private final String name;
    private final String origin;
    private final List<Field> fields;
    private final List<List<String>> keys;
    private final boolean bound;

    public Relation(String name, List<Field> fields, List<List<String>> keys) {
        this(name, name, fields, keys, true);
    }

    private Relation(String name, String origin, List<Field> fields, List<List<String>> keys, boolean bound) {
        this.bound = bound;
        this.origin = origin;
        this.name = name;
        this.fields = fields;
        this.keys = keys;
    }

    /** Makes an unbound relation from an alias and its list of column names. */
    public static Relation alias(String name, List<String> columns) {
        return new Relation(name, name, columns.stream().map(Field::unknown).toList(), List.of(), false);
    }

    public static Relation of(String name, Query query) {
        return new Relation(name, query.fields(), UniqueKeys.of(query));
    }

    public static Relation of(String name, Table table) {
        List<Field> fields = table.columns().stream()
                .map(column -> new Field(column.name(), Types.of(column), column.nullable()))
                .toList();
        return new Relation(name, table.name().name(), fields, table.inherited() ? List.of() : table.keys(), true);
    }

    /** Makes a new relation that reads the same rows. */
    public Relation as(String otherName) {
        return new Relation(otherName, origin, fields, keys, bound);
    }

    /** The name that it is printed with, unless that would clash. */
    public String name() {
        return name;
    }

    /** The name of the table or CTE behind any alias. */
    public String origin() {
        return origin;
    }

    public boolean isBound() {
        return bound;
    }

    /** Whether it may have columns that are not among its fields. */
    public boolean hasUnknownColumns() {
        return fields.contains(Field.UNKNOWN_COLUMNS);
    }

    public List<String> columnNames() {
        return Lists.transform(fields, Field::name);
    }

    public List<Field> fields() {
        return fields;
    }

    /** Column sets in which no two rows agree, unless by NULLs. */
    public List<List<String>> keys() {
        return keys;
    }

    public List<Ref> columns() {
        return fields.stream().map(field -> new Ref(this, field, true)).toList();
    }

    public Ref column(String column) {
        return columns().get(position(column));
    }

    public int position(String column) {
        return Iterables.indexOf(fields, field -> field.name().equals(column));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (!bound
                        && other instanceof Relation alias
                        && !alias.bound
                        && name.equals(alias.name)
                        && fields.equals(alias.fields));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
