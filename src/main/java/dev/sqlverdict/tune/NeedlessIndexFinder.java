package dev.sqlverdict.tune;

import dev.sqlverdict.catalog.ActivityCounters;
import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.evidence.Verdict;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.Proposal;
import dev.sqlverdict.propose.index.IndexCoverage;
import dev.sqlverdict.report.NeedlessIndex;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.verify.Verifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Finds duplicate, redundant and invalid indexes on the workload's tables, and advises the drops that are safe. */
final class NeedlessIndexFinder {
    private final Verifier verifier;
    private final Catalog catalog;
    private final ActivityCounters activity;
    private final List<NeedlessIndex> drops = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private Proposal standing;

    NeedlessIndexFinder(
            Verifier verifier, Catalog catalog, ActivityCounters activity, Proposal advised, Predicate<Name> tables) {
        this.verifier = verifier;
        this.catalog = catalog;
        this.activity = activity;
        this.standing = advised;
        List<Table> examined = verifier.tables().stream()
                .filter(tables)
                .sorted()
                .flatMap(name -> catalog.table(name).stream())
                .toList();
        examined.forEach(this::reportInvalid);
        examined.stream()
                .flatMap(table -> table.indexes().stream())
                .filter(index -> index.valid() && !index.unique() && !index.backsConstraint() && index.parent() == null)
                .sorted(Comparator.comparing(activity::scans))
                .forEach(this::examine);
    }

    List<NeedlessIndex> drops() {
        return List.copyOf(drops);
    }

    List<String> notes() {
        return List.copyOf(notes);
    }

    private void reportInvalid(Table table) {
        new TreeMap<>(activity.indexes()).forEach((name, index) -> {
            if (index.table().equals(table.name()) && !index.valid()) {
                notes.add("the index " + name
                        + " is invalid, so no query can use it; unless it is still being built, drop or reindex it");
            }
        });
    }

    private void examine(Index index) {
        Table table = catalog.table(index.definition().table()).orElseThrow();
        Optional<Index> standIn = table.indexes().stream()
                .filter(other -> other.valid()
                        && !other.equals(index)
                        && !standing.changes().contains(new Change.DropIndex(other)))
                .filter(other ->
                        new IndexCoverage(table, catalog.dialect()).serves(other.definition(), index.definition()))
                .max(Comparator.comparing(other -> other.definition().equals(index.definition())));
        if (standIn.isEmpty()) {
            return;
        }
        boolean duplicate = standIn.get().definition().equals(index.definition());
        String finding = (duplicate ? "duplicates " : "is redundant beside ")
                + Quoting.identifier(standIn.get().name().name());
        NeedlessIndex drop = new NeedlessIndex(new Change.DropIndex(index), finding, duplicate);
        Optional<String> objection = objection(index);
        if (objection.isPresent()) {
            notes.add(drop.note(objection.get()));
        } else {
            standing = standing.with(List.of(drop.change()));
            drops.add(drop);
        }
    }

    private Optional<String> objection(Index index) {
        Optional<ActivityCounters.Use> use = verifier.useOutsideWorkload(index, standing);
        if (use.isPresent()) {
            String scans = FigureFormat.count(activity.scans(index), "time", "times");
            return use.map(
                    why -> why == ActivityCounters.Use.SCANNED ? "the source has scanned it " + scans : why.words());
        }
        Verdict verdict = verifier.judge(standing, Proposal.of(new Change.DropIndex(index)), false)
                .verdict();
        return verdict.accepted() ? Optional.empty() : Optional.of("without it " + verdict.reason());
    }
}
