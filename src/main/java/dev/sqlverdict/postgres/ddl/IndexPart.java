package dev.sqlverdict.postgres.ddl;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.catalog.Index;
import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.catalog.Table;
import dev.sqlverdict.proposal.Change;
import dev.sqlverdict.proposal.GeneratedName;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index on exactly one table. An index on a partitioned table has a part at every level.
 *
 * <p>Making each part by itself lets a leaf be built concurrently. It also keeps the server from adopting an equal index
 * that a partition already has, which would later be hidden or dropped with the new one.
 *
 * <p>TimescaleDB indexes every chunk of a hypertable by itself, including later chunks. The sandbox lacks that
 * extension, so there the parts are created one by one.
 */
public record IndexPart(
        Name name,
        IndexDefinition definition,
        Kind kind,
        @Nullable Name parent) {
    /** The kind of table that the part is on. */
    public enum Kind {
        TABLE,
        PARTITIONED_TABLE,
        HYPERTABLE,
        CHUNK
    }

    /** TimescaleDB refuses CONCURRENTLY. With this option it blocks writers on only one chunk at a time. */
    static final String PER_CHUNK = "timescaledb.transaction_per_chunk";

    /** The parts of a new index, parents first. */
    public static List<IndexPart> of(Change.AddIndex index, Catalog catalog, NameAllocator names) {
        IndexDefinition definition = index.definition();
        Name top = names.claim(index.qualifiedName());
        List<IndexPart> parts = new ArrayList<>(List.of(of(top, definition, null, catalog)));
        for (int next = 0; next < parts.size(); next++) {
            IndexPart part = parts.get(next);
            for (Table partition : part.partitions(catalog)) {
                Name table = partition.name();
                String name = GeneratedName.of(table, List.of("part"), top + definition.body(), "idx");
                parts.add(of(names.claim(new Name(table.schema(), name)), on(table, definition), part.name(), catalog));
            }
        }
        return List.copyOf(parts);
    }

    /** The parts of an existing index, parents first. */
    public static List<IndexPart> of(Index index, Catalog catalog) {
        IndexPart part = of(index.name(), index.definition(), index.parent(), catalog);
        Stream<IndexPart> below = part.partitions(catalog).stream()
                .flatMap(partition -> partition.indexes().stream())
                .filter(each -> index.name().equals(each.parent()))
                .flatMap(each -> of(each, catalog).stream());
        return Stream.concat(Stream.of(part), below).toList();
    }

    public Name table() {
        return definition.table();
    }

    /** Whether the part is on a partitioned table, and so stores nothing itself. */
    public boolean partitioned() {
        return kind == Kind.PARTITIONED_TABLE;
    }

    /** Returns a CREATE INDEX that can run inside a transaction, and fails if the name is taken. */
    public String create() {
        return create("", definition.body());
    }

    /** Returns a CREATE INDEX IF NOT EXISTS that builds concurrently where that is possible. */
    String createOnline(@Nullable String tablespace) {
        String options = definition.options() == null ? PER_CHUNK : definition.options() + ", " + PER_CHUNK;
        String body = (kind == Kind.HYPERTABLE ? definition.withOptions(options) : definition).body();
        if (tablespace != null) {
            String filter = definition.predicate() == null ? "" : " WHERE " + definition.predicate();
            body = body.substring(0, body.length() - filter.length()) + " TABLESPACE " + tablespace + filter;
        }
        return create(concurrently() + "IF NOT EXISTS ", body);
    }

    /** Whether its definition can name a function, operator, type, collation or operator class. */
    boolean dependsOnSearchPath() {
        return definition.hasExpression()
                || definition.predicate() != null
                || definition.keys().stream().anyMatch(key -> key.collation() != null || key.operatorClass() != null);
    }

    String dropOnline() {
        return "DROP INDEX " + concurrently() + "IF EXISTS " + name.sql();
    }

    /** Returns the statement that attaches the part to its parent, which is valid once all are attached. */
    public Optional<String> attach() {
        return Optional.ofNullable(parent)
                .filter(each -> kind != Kind.CHUNK)
                .map(each -> "ALTER INDEX " + each.sql() + " ATTACH PARTITION " + name.sql());
    }

    private String create(String modifiers, String body) {
        return "CREATE INDEX " + modifiers + Quoting.identifier(name.name()) + (partitioned() ? " ON ONLY " : " ON ")
                + table().sql() + " " + body;
    }

    private String concurrently() {
        return kind == Kind.TABLE ? "CONCURRENTLY " : "";
    }

    private List<Table> partitions(Catalog catalog) {
        return partitioned() || kind == Kind.HYPERTABLE
                ? catalog.partitions(catalog.table(table()).orElseThrow())
                : List.of();
    }

    private static IndexPart of(Name name, IndexDefinition definition, @Nullable Name parent, Catalog catalog) {
        Kind kind = catalog.table(definition.table())
                .map(table -> kind(table, catalog))
                .orElse(Kind.TABLE);
        return new IndexPart(name, definition, kind, parent);
    }

    private static Kind kind(Table table, Catalog catalog) {
        if (table.kind() == Table.Kind.PARTITIONED_TABLE) {
            return Kind.PARTITIONED_TABLE;
        } else if (table.partitionOf() != null) {
            return catalog.root(table).kind() == Table.Kind.TABLE ? Kind.CHUNK : Kind.TABLE;
        }
        return table.inherited() && !catalog.partitions(table).isEmpty() ? Kind.HYPERTABLE : Kind.TABLE;
    }

    private static IndexDefinition on(Name table, IndexDefinition index) {
        return new IndexDefinition(
                table, index.method(), index.keys(), index.include(), index.options(), index.predicate());
    }
}
