package dev.sqlverdict.postgres.whatif;

import static java.util.stream.Collectors.joining;

import dev.sqlverdict.catalog.IndexDefinition;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sql.Quoting;
import dev.sqlverdict.sql.Resource;
import java.util.Objects;

/**
 * An index that is built on a table's sample, and attached to the table itself for what-if plans. It has the right kind
 * and expression statistics, but its entries point at the wrong rows: no statement may run while it is attached.
 */
record HypotheticalIndex(String name, RelationFile file, SampleTables.Sample sample, IndexSizeEstimate extent) {
    private record CatalogRow(long oid, double entries, boolean deduplicates) {}

    /** Builds the index as the owner, and leaves it detached. */
    static HypotheticalIndex build(
            String name, IndexDefinition definition, SampleTables.Sample sample, Session owner, Session administrator) {
        String table = sample.name().sql();
        owner.execute("CREATE INDEX " + Quoting.identifier(name) + " ON " + table + " " + definition.body()
                + (definition.hasExpression() ? "; ANALYZE " + table : ""));
        CatalogRow built = administrator
                .query(
                        Resource.text(HypotheticalIndex.class, "made.sql"),
                        row -> new CatalogRow(row.getLong("oid"), row.getDouble("entries"), row.getBoolean("merges")),
                        new Name(sample.name().schema(), name).sql())
                .get(0);
        RelationFile file = RelationFile.of(administrator, built.oid());
        IndexSizeEstimate estimate =
                switch (definition.method()) {
                    case IndexDefinition.BTREE ->
                        built.deduplicates()
                                ? IndexSizeEstimate.deduplicated(
                                        file, built.entries(), sample.factor(), keys(owner, definition, table))
                                : IndexSizeEstimate.plain(file, built.entries(), sample.factor());
                    case "brin" -> IndexSizeEstimate.other(file, built.entries(), 1);
                    default -> IndexSizeEstimate.other(file, built.entries(), sample.factor());
                };
        HypotheticalIndex index = new HypotheticalIndex(name, file, sample, estimate);
        administrator.execute(index.detach());
        return index;
    }

    long likelyBytes() {
        return Math.max(extent.likelyPages(), file.pages()) * file.pageBytes();
    }

    /** Resizes the index's file, and returns the statements that attach it to the table. */
    String attach(long pages) {
        return "UPDATE pg_class SET relpages = %s, reltuples = %s WHERE oid = %s;"
                        .formatted(file.resize(pages), extent.rows(), file.oid())
                + move(Long.toString(sample.original()), true);
    }

    /** Returns the statements that move the index back to the sample and hide it. */
    String detach() {
        return move(Quoting.literal(sample.name().sql()) + "::regclass", false);
    }

    private static IndexSizeEstimate.Keys keys(Session owner, IndexDefinition definition, String table) {
        return owner.query(
                        """
                SELECT count(*), count(*) FILTER (WHERE n = 1), count(*) FILTER (WHERE n = 2)
                FROM (SELECT count(*) FROM %s AS %s WHERE %s GROUP BY %s) AS keys(n)
                """.formatted(
                                        table,
                                        Quoting.identifier(definition.table().name()),
                                        Objects.requireNonNullElse(definition.predicate(), "true"),
                                        definition.keys().stream()
                                                .map(key -> "(" + key.expression() + ")")
                                                .collect(joining(", "))),
                        row -> new IndexSizeEstimate.Keys(row.getDouble(1), row.getDouble(2), row.getDouble(3)))
                .get(0);
    }

    /** Updating the tables' rows makes each session read their lists of indexes again. */
    private String move(String table, boolean visible) {
        return """
                UPDATE pg_index SET indrelid = %s, indisvalid = %s, indislive = %2$s, indisready = false, indcheckxmin = false
                WHERE indexrelid = %s;
                UPDATE pg_class SET relhasindex = relhasindex OR %2$s WHERE oid IN (%s, %s::regclass);
                """.formatted(
                        table,
                        visible,
                        file.oid(),
                        sample.original(),
                        Quoting.literal(sample.name().sql()));
    }
}
