package dev.sqlverdict.postgres.ddl;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.GeneratedName;
import dev.sqlverdict.sql.Name;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives each new object a name that is not taken, since two changes may ask for the same name. */
public final class NameAllocator {
    private final Set<Name> taken = new HashSet<>();
    private final Map<Change.AddIndex, List<IndexPart>> parts = new HashMap<>();
    private final Catalog catalog;

    public NameAllocator(Catalog catalog) {
        this.catalog = catalog;
        for (Table table : catalog.tables().values()) {
            taken.add(table.name());
            table.indexes().forEach(index -> taken.add(index.name()));
        }
    }

    /** Reserves the wanted name if it is free, or else a name derived from it. */
    public Name claim(Name wanted) {
        Name name = wanted;
        for (int attempt = 2; !taken.add(name); attempt++) {
            name = new Name(wanted.schema(), GeneratedName.of(wanted, List.of(), "", String.valueOf(attempt)));
        }
        return name;
    }

    public Change.AddStatistics claim(Change.AddStatistics wanted) {
        return wanted.withName(claim(wanted.name()));
    }

    /** Returns a new index's parts, parents first. A rebuild keeps their names, which cached plans refer to. */
    public List<IndexPart> parts(Change.AddIndex index) {
        return parts.computeIfAbsent(index, unknown -> IndexPart.of(index, catalog, this));
    }

    public Set<Name> names(Change.AddIndex index) {
        return parts(index).stream().map(IndexPart::name).collect(toImmutableSet());
    }
}
