package dev.sqlverdict.verify.witness;

import dev.sqlverdict.sql.Phrase;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The names that one part of a statement can use. The lists grow as its clauses are read. */
record Scope(@Nullable Scope outer, Map<String, CommonTable> commonTables, List<Relation> relations) {
    /** A WITH query. It is read anew at each mention, since each may find other rows. */
    record CommonTable(Phrase query, Phrase columns, Scope scope) {}

    static Scope within(@Nullable Scope outer) {
        return new Scope(outer, new HashMap<>(), new ArrayList<>());
    }

    Scope with(String name, CommonTable table) {
        Scope scope = within(this);
        scope.commonTables.put(name, table);
        return scope;
    }

    Optional<CommonTable> commonTable(String name) {
        return Optional.ofNullable(commonTables.get(name))
                .or(() -> outer == null ? Optional.empty() : outer.commonTable(name));
    }

    Optional<Relation.Output> column(@Nullable String qualifier, String name) {
        return relations.stream()
                .filter(relation -> qualifier == null || relation.alias().equals(qualifier))
                .flatMap(relation -> relation.output(name).stream())
                .findFirst()
                .or(() -> outer == null ? Optional.empty() : outer.column(qualifier, name));
    }
}
