package dev.sqlverdict.sql.parse;

import static java.util.stream.Collectors.toCollection;

import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Expr.Ref;
import dev.sqlverdict.sql.ast.Field;
import dev.sqlverdict.sql.ast.FromItem;
import dev.sqlverdict.sql.ast.Projection;
import dev.sqlverdict.sql.ast.Query;
import dev.sqlverdict.sql.ast.Relation;
import dev.sqlverdict.sql.ast.ValuesList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names under which relations are printed at one level, chosen so that every column and table keeps its meaning.
 *
 * @param columns the column names of each relation of this level
 * @param bare the relation whose columns are never qualified, if any
 */
record RelationAliases(
        Dialect dialect,
        @Nullable RelationAliases outer,
        Map<Relation, String> names,
        Map<Relation, List<String>> columns,
        Map<Relation, String> ctes,
        @Nullable Relation bare) {
    static RelationAliases top(Dialect dialect, @Nullable Relation bare) {
        return new RelationAliases(dialect, null, Map.of(), Map.of(), Map.of(), bare);
    }

    /** Returns the names within a nested query. A relation is renamed if it would hide an outer one that is read. */
    RelationAliases within(Query query, List<FromItem> entries) {
        Set<String> taken = query.reads().stream().map(this::name).collect(toCollection(HashSet::new));
        Map<Relation, String> chosen = new HashMap<>();
        Map<Relation, List<String>> offered = new HashMap<>();
        for (FromItem entry : FromItem.withNested(entries)) {
            Relation relation = entry.relation();
            if (relation.isBound() && !relation.name().isEmpty()) {
                chosen.put(relation, Projection.unused(relation.name(), taken));
                offered.put(
                        relation,
                        entry.body() instanceof Query inner && !(inner instanceof ValuesList)
                                ? inner.names()
                                : relation.columnNames());
            }
        }
        if (query instanceof Dml write) {
            write.implicit().forEach(relation -> chosen.put(relation, relation.name()));
        }
        return new RelationAliases(dialect, this, chosen, offered, ctes, bare);
    }

    /** Hides this level's relations, which a subquery in FROM cannot see unless it is LATERAL. */
    RelationAliases hidden() {
        return new RelationAliases(dialect, outer, Map.of(), Map.of(), ctes, bare);
    }

    RelationAliases withCte(Relation cte) {
        if (!cte.isBound()) {
            return this;
        }
        Map<Relation, String> more = new HashMap<>(ctes);
        more.put(cte, Projection.unused(cte.name(), new HashSet<>(ctes.values())));
        return new RelationAliases(dialect, outer, names, columns, more, bare);
    }

    String cte(Relation cte) {
        return ctes.getOrDefault(cte, cte.name());
    }

    /** Returns the printed name. A relation that is out of scope gets an empty one, which the server rejects. */
    String name(Relation relation) {
        if (!relation.isBound()) {
            return relation.name();
        }
        String name = names.get(relation);
        return name != null ? name : outer == null ? "" : outer.name(relation);
    }

    /** Returns the printed name of this level's relation that was written with the given name. */
    String renamed(String written) {
        return names.keySet().stream()
                .filter(relation -> relation.name().equals(written))
                .findFirst()
                .map(this::name)
                .orElse(written);
    }

    /** Whether the column's unqualified name refers to it and to nothing else. */
    boolean finds(Ref ref) {
        List<Relation> owners = owners(ref.name());
        return owners.isEmpty()
                ? outer != null && owners(Field.UNKNOWN_COLUMNS.name()).isEmpty() && outer.finds(ref)
                : owners.equals(List.of(ref.relation()));
    }

    List<Relation> owners(String column) {
        return columns.entrySet().stream()
                .filter(entry -> entry.getValue().contains(column))
                .map(Map.Entry::getKey)
                .toList();
    }
}
