package dev.sqlverdict.verify.witness;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.ForeignKey;
import dev.sqlverdict.generate.GeneratedRow;
import dev.sqlverdict.generate.TableConstraints;
import dev.sqlverdict.sql.Name;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Generates inconsistent states that a schema allows: stale materialized views, and rows without a parent. */
final class InconsistentDatabases {
    private final TableConstraints constraints;
    private final List<CandidateDatabase> kept;

    InconsistentDatabases(TableConstraints constraints, List<CandidateDatabase> kept) {
        this.constraints = constraints;
        this.kept = kept.stream()
                .filter(candidate -> !candidate.rows().isEmpty())
                .sorted(CandidateDatabase.BY_SIZE)
                .toList();
    }

    /** Returns databases whose views were refreshed before the rows came, before they went, or on other rows. */
    Stream<CandidateDatabase> laggingViews() {
        return IntStream.range(0, kept.size())
                .filter(index -> !kept.get(index).dataset().materializedViews().isEmpty())
                .boxed()
                .flatMap(index -> {
                    CandidateDatabase candidate = kept.get(index);
                    return Stream.of(
                            candidate.refreshedAt(List.of()),
                            candidate.with(List.of()).refreshedAt(candidate.rows()),
                            candidate.refreshedAt(
                                    kept.get((index + 1) % kept.size()).rows()));
                });
    }

    /** Returns databases that each lack the parent rows of one foreign key that is not validated. */
    Stream<CandidateDatabase> orphans() {
        return kept.stream()
                .flatMap(candidate -> candidate.rows().stream()
                        .map(GeneratedRow::table)
                        .distinct()
                        .flatMap(table -> constraints.foreignKeys(constraints.table(table)).stream()
                                .filter(key -> !key.validated())
                                .map(key -> withoutParents(candidate, table, key)))
                        .filter(changed -> constraints.hasOrphans(changed.rows())));
    }

    private CandidateDatabase withoutParents(CandidateDatabase candidate, Name child, ForeignKey key) {
        Set<Optional<List<String>>> referenced = candidate.rowsOf(child).stream()
                .map(row -> row.key(key.columns()))
                .collect(toImmutableSet());
        List<GeneratedRow> rows = candidate.rows().stream()
                .filter(row -> !row.table().equals(key.target()) || !referenced.contains(row.key(key.targetColumns())))
                .toList();
        return candidate.with(constraints.withoutOrphans(rows, ForeignKey::validated));
    }
}
