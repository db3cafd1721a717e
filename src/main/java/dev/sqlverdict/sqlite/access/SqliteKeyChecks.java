package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.run.SqlitePlanReader;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the foreign key checks of a write from the tables that its plan reads. */
public record SqliteKeyChecks(Catalog catalog) implements KeyChecks {
    @Override
    public List<KeyChecks.Lookup> lookups(Plan plan) {
        Set<Name> written = plan.root()
                .nodes()
                .filter(node -> node.operation().equals(SqlitePlanReader.WRITE))
                .flatMap(node -> Stream.ofNullable(node.table()))
                .collect(toImmutableSet());
        return plan.root()
                .nodes()
                .filter(node ->
                        node.operation().equals("SCAN") || node.operation().equals(SqlitePlanReader.READ))
                .flatMap(node -> Optional.ofNullable(node.table()).flatMap(catalog::table).stream())
                .flatMap(table -> table.foreignKeys().stream()
                        .filter(key -> written.contains(key.target()))
                        .map(key -> new KeyChecks.Lookup(table.name(), key.columns())))
                .distinct()
                .toList();
    }
}
