package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.generate.Constraints;
import dev.sqlverdict.generate.Row;
import dev.sqlverdict.sql.Name;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes states that a schema allows although they look wrong: a materialized view that lags, and a row without its parent. */
final class Inconsistencies {
    private final Constraints constraints;
    /** The smallest first. */
    private final List<Specimen> kept;

    Inconsistencies(Constraints constraints, List<Specimen> kept) {
        this.constraints = constraints;
        this.kept = kept.stream()
                .filter(specimen -> !specimen.rows().isEmpty())
                .sorted(Comparator.comparing(specimen -> specimen.rows().size()))
                .toList();
    }

    /** The views were refreshed before the rows came, before they were deleted, or when the tables held other rows. */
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

    /** Each lacks the parents that one foreign key refers to, which the database does not vouch for. */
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
