package dev.sqlverdict.propose.index;

import com.google.common.collect.Lists;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.engine.KeyChecks;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.Proposer;
import dev.sqlverdict.propose.TuningSubject;
import dev.sqlverdict.sql.Name;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Proposes indexes on the referencing columns for which a write's foreign key checks scan a whole table. */
public record ForeignKeyProposer(KeyChecks checks) implements Proposer {
    /** A smaller table is read as fast as an index is. */
    private static final double MIN_ROWS = 500;

    /** Besides the set of all indexes, this many are proposed one at a time. */
    private static final int MAX_ALONE = 3;

    @Override
    public List<Proposal> propose(TuningSubject subject) {
        Catalog catalog = subject.catalog();
        List<Change> indexes = subject.profiles().stream()
                .flatMap(profile -> checks.lookups(profile.plan()).stream())
                .distinct()
                .filter(lookup -> scannedRows(lookup.table(), lookup.columns(), catalog) >= MIN_ROWS)
                .sorted(Comparator.comparingDouble(lookup -> -scannedRows(lookup.table(), lookup.columns(), catalog)))
                .<Change>map(lookup -> Change.AddIndex.of(
                        IndexDefinition.btree(lookup.table(), Lists.transform(lookup.columns(), BTreeDraft::key))))
                .toList();
        return Stream.concat(
                        Stream.of(indexes), indexes.stream().limit(MAX_ALONE).map(List::of))
                .filter(changes -> !changes.isEmpty())
                .distinct()
                .map(Proposal::new)
                .toList();
    }

    /** The rows of the table, or of those of its partitions, in which no index finds the columns' values. */
    private static double scannedRows(Name name, List<String> columns, Catalog catalog) {
        return catalog.table(name)
                .filter(table -> table.indexes().stream()
                        .noneMatch(index -> index.valid()
                                && finds(index.definition(), columns, new IndexCoverage(table, catalog.dialect()))))
                .map(table -> table.kind() == Table.Kind.PARTITIONED_TABLE
                        ? catalog.partitions(table).stream()
                                .mapToDouble(partition -> scannedRows(partition.name(), columns, catalog))
                                .sum()
                        : table.rows())
                .orElse(0.0);
    }

    /** Whether the index can look up the columns. Their order does not matter for equality. */
    private static boolean finds(IndexDefinition index, List<String> columns, IndexCoverage coverage) {
        List<IndexDefinition.Key> leading =
                index.keys().stream().limit(columns.size()).toList();
        return !index.method().equals("brin")
                && leading.stream()
                        .flatMap(key -> key.column().stream())
                        .toList()
                        .containsAll(columns)
                && coverage.serves(
                        index, new IndexDefinition(index.table(), index.method(), leading, List.of(), null, null));
    }
}
