package dev.sqlverdict.sqlite.access;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.run.Planner;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the foreign key checks of a write from the tables that its plan reads. */
public record SqliteKeyChecks(Catalog catalog) implements KeyChecks {
    @Override
    public List<KeyChecks.Lookup> lookups(Plan plan) {
        Set<Name> written = plan.root()
                .steps()
                .filter(step -> step.operation().equals(Planner.WRITE))
                .flatMap(step -> Stream.ofNullable(step.table()))
                .collect(toImmutableSet());
        return plan.root()
                .steps()
                .filter(step ->
                        step.operation().equals("SCAN") || step.operation().equals(Planner.READ))
                .flatMap(step -> Optional.ofNullable(step.table()).flatMap(catalog::table).stream())
                .flatMap(table -> table.foreignKeys().stream()
                        .filter(key -> written.contains(key.target()))
                        .map(key -> new KeyChecks.Lookup(table.name(), key.columns())))
                .distinct()
                .toList();
    }
}
