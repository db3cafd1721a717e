package dev.sqlverdict.analysis;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr;
import dev.sqlverdict.sql.ast.Expr.Call;
import dev.sqlverdict.sql.ast.Expr.Opaque;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Mapper;
import dev.sqlverdict.sql.ast.Node;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.TableName;
import dev.sqlverdict.sql.ast.With;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds what a tree refers to. It looks into views only if they are {@linkplain #withViewsExpanded expanded}. */
public final class References {
    private References() {}

    /** Returns the tables and views that it names, other than CTEs. The tree need not be bound. */
    public static Set<TableName> tableNames(Node node) {
        Set<TableName> names = new LinkedHashSet<>();
        collect(node, Set.of(), names);
        return names;
    }

    private static void collect(Node node, Set<String> ctes, Set<TableName> names) {
        if (node instanceof With with) {
            Set<String> inScope = new HashSet<>(ctes);
            if (with.recursive()) {
                with.ctes().forEach(cte -> inScope.add(cte.relation().name()));
            }
            for (With.Cte cte : with.ctes()) {
                collect(cte.query(), inScope, names);
                inScope.add(cte.relation().name());
            }
            collect(with.body(), inScope, names);
            return;
        } else if (node instanceof Dml write) {
            collect(write.target(), Set.of(), names);
        } else if (node instanceof FromItem.Stored stored) {
            names.add(new TableName(stored.written().schema(), stored.written().name()));
        } else if (node instanceof TableName name && (name.schema() != null || !ctes.contains(name.name()))) {
            names.add(new TableName(name.schema(), name.name()));
        }
        node.children().forEach(child -> collect(child, ctes, names));
    }

    /** Returns the functions that it calls. A name's schema is empty if the call gives none. */
    public static Set<Name> functions(Node node) {
        return node.all(Call.class).stream()
                .map(call -> new Name(Strings.nullToEmpty(call.schema()), call.simpleName()))
                .collect(toImmutableSet());
    }

    /** Returns every name in a parsed tree that may refer to a column. */
    public static Set<String> columnNames(Node node) {
        return Streams.concat(
                        node.all(Expr.ColumnName.class).stream().map(Expr.ColumnName::name),
                        node.all(Expr.Using.class).stream().flatMap(using -> using.columns().stream()),
                        possibleNames(node).stream())
                .collect(toImmutableSet());
    }

    /** Returns the words of its opaque nodes, any of which may name a table, column or function. */
    public static Set<String> possibleNames(Node node) {
        return node.all(Opaque.class).stream()
                .flatMap(opaque -> opaque.names().stream())
                .collect(toImmutableSet());
    }

    /** Maps each table or view of a bound tree to its declared columns that are read or written. */
    public static Map<Name, Set<String>> columns(Node node) {
        Map<Name, Set<String>> columns = new LinkedHashMap<>();
        Map<Relation, Table> tables = tables(node);
        tables.values().forEach(table -> columns.putIfAbsent(table.name(), new LinkedHashSet<>()));
        for (Ref ref : node.all(Ref.class)) {
            Table table = tables.get(ref.relation());
            if (table != null && !ref.isRowid()) {
                requireNonNull(columns.get(table.name()))
                        .add(table.columns()
                                .get(ref.relation().position(ref.name()))
                                .name());
            }
        }
        return columns;
    }

    /**
     * For each table that a bound statement inserts into, the columns that it gives no value. Their defaults may come from a sequence,
     * the clock or chance, and so differ from one run to the next.
     */
    public static Map<Name, Set<String>> defaultedColumns(Node statement) {
        Map<Name, Set<String>> defaulted = new LinkedHashMap<>();
        for (Dml write : statement.all(Dml.class)) {
            boolean listsColumns = !write.listedColumns().isEmpty();
            Set<String> left =
                    new HashSet<>(listsColumns ? write.target().relation().columnNames() : List.of());
            Expr.concat(write.listedColumns(), write.assignedColumns()).forEach(left::remove);
            write.target().table().ifPresent(table -> defaulted.merge(table.name(), left, Sets::intersection));
        }
        return defaulted;
    }

    /** Maps each relation of a bound tree that reads a table or view to that table or view. */
    public static Map<Relation, Table> tables(Node node) {
        Map<Relation, Table> tables = new LinkedHashMap<>();
        for (FromItem entry : node.all(FromItem.class)) {
            if (entry.body() instanceof FromItem.Stored stored) {
                tables.put(entry.relation(), stored.table());
            }
        }
        return tables;
    }

    /** Replaces each view in a bound tree by its query, if the definition could be parsed. */
    public static <T extends Node> T withViewsExpanded(T node) {
        return Mapper.deep(part -> part instanceof FromItem.Stored view && view.definition() != null
                        ? withViewsExpanded(view.definition())
                        : null)
                .on(node);
    }
}
