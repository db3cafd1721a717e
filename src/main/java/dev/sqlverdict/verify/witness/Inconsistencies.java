package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates inconsistent states that a schema allows: stale materialized views, and rows without a parent. */
final class Inconsistencies {
    private final Constraints constraints;
    private final List<Specimen> kept;

    Inconsistencies(Constraints constraints, List<Specimen> kept) {
        this.constraints = constraints;
        this.kept = kept.stream()
                .filter(specimen -> !specimen.rows().isEmpty())
                .sorted(Specimen.BY_SIZE)
                .toList();
    }

    /** Returns databases whose views were refreshed before the rows came, before they went, or on other rows. */
    Stream<Specimen> laggingViews() {
        return IntStream.range(0, kept.size())
                .filter(index -> !kept.get(index).dataset().materializedViews().isEmpty())
                .boxed()
                .flatMap(index -> {
                    Specimen specimen = kept.get(index);
                    return Stream.of(
                            specimen.refreshedAt(List.of()),
                            specimen.with(List.of()).refreshedAt(specimen.rows()),
                            specimen.refreshedAt(
                                    kept.get((index + 1) % kept.size()).rows()));
                });
    }

    /** Returns databases that each lack the parent rows of one foreign key that is not validated. */
    Stream<Specimen> orphans() {
        return kept.stream()
                .flatMap(specimen -> specimen.rows().stream()
                        .map(Row::table)
                        .distinct()
                        .flatMap(table -> constraints.foreignKeys(constraints.table(table)).stream()
                                .filter(key -> !key.validated())
                                .map(key -> withoutParents(specimen, table, key)))
                        .filter(changed -> constraints.hasOrphans(changed.rows())));
    }

    private Specimen withoutParents(Specimen specimen, Name child, ForeignKey key) {
        Set<Optional<List<String>>> referenced = specimen.rowsOf(child).stream()
                .map(row -> row.key(key.columns()))
                .collect(toImmutableSet());
        List<Row> rows = specimen.rows().stream()
                .filter(row -> !row.table().equals(key.target()) || !referenced.contains(row.key(key.targetColumns())))
                .toList();
        return specimen.with(constraints.withoutOrphans(rows, ForeignKey::validated));
    }
}
