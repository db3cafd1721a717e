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

/** Hands out names for new objects, each once. Two changes may well ask for the same. */
public final class Namespace {
    private final Set<Name> taken = new HashSet<>();
    private final Map<Change.AddIndex, List<IndexPart>> parts = new HashMap<>();
    private final Catalog catalog;

    public Namespace(Catalog catalog) {
        this.catalog = catalog;
        for (Table table : catalog.tables().values()) {
            taken.add(table.name());
            table.indexes().forEach(index -> taken.add(index.name()));
        }
    }

    /** The wanted name if it is free, or else one made from it. */
    public Name claim(Name wanted) {
        Name name = wanted;
        for (int attempt = 2; !taken.add(name); attempt++) {
            name = new Name(wanted.schema(), GeneratedName.of(wanted, List.of(), "", String.valueOf(attempt)));
        }
        return name;
    }

    /** The same statistics object under a name that is free. */
    public Change.AddStatistics claim(Change.AddStatistics wanted) {
        return wanted.withName(claim(wanted.name()));
    }

    /** A new index's parts, parents first. It keeps them when it is built anew, since remembered plans name them. */
    public List<IndexPart> parts(Change.AddIndex index) {
        return parts.computeIfAbsent(index, unknown -> IndexPart.of(index, catalog, this));
    }

    public Set<Name> names(Change.AddIndex index) {
        return parts(index).stream().map(IndexPart::name).collect(toImmutableSet());
    }
}
