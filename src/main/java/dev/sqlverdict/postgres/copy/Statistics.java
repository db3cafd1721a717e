package dev.sqlverdict.postgres.copy;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.copy.structure.Definition;
import dev.sqlverdict.postgres.copy.structure.SourceTable;
import dev.sqlverdict.postgres.copy.structure.Structure;
import java.util.List;

/** The source's planner statistics. A fresh sample would give other estimates, and with them other plans. */
final class Statistics {
    /** Of a table, or of one of its indexes. */
    private record Relation(long table, String name, int columns, String json) {}

    private final List<SourceTable> tables;
    private final ListMultimap<Long, Relation> relations = ArrayListMultimap.create();

    Statistics(Session source, List<SourceTable> tables) {
        this.tables = tables;
        source.query(
                        Session.resource(Statistics.class, "statistics.sql"),
                        row -> new Relation(
                                row.getLong("owner"),
                                row.getString("relation"),
                                row.getInt("columns"),
                                row.getString("content")),
                        Structure.oids(Lists.transform(tables, SourceTable::id)))
                .forEach(relation -> relations.put(relation.table(), relation));
    }

    /** Imports them, and samples only the tables for which some are missing. */
    void install(Builder builder, Structure structure, Gaps gaps) {
        Session administrator = builder.administrator();
        List<SourceTable> incomplete = tables.stream()
                .filter(table -> !importAll(administrator, table, gaps) || hasStatisticsObject(table, structure))
                .toList();
        Crew.share(incomplete, builder::openOwner, (owner, table) -> owner.execute("ANALYZE " + table.name()));
        // Sampling a partitioned table samples its partitions too.
        boolean all = incomplete.stream().anyMatch(table -> table.form() == SourceTable.Form.PARTITIONED);
        (all ? tables : incomplete).forEach(table -> importAll(administrator, table, gaps));
        List<SourceTable> counted = tables.stream()
                .filter(table -> table.storesRows() && table.size().rows() >= 0)
                .toList();
        counted.forEach(table -> Marks.size(administrator, table));
        String never = tables.stream()
                .filter(table -> table.storesRows()
                        && table.size().rows() < 0
                        && table.size().pages() > 1)
                .map(table -> table.name().sql())
                .collect(joining(", "));
        if (!never.isEmpty()) {
            gaps.note("The source has never analyzed " + never
                    + ", and the sandbox has, so plans may differ. Run ANALYZE on the source.");
        }
    }

    private static boolean hasStatisticsObject(SourceTable table, Structure structure) {
        return structure.links(table.id()).stream()
                .anyMatch(link -> structure.definition(link.target()).kind() == Definition.Kind.STATISTICS);
    }

    /** Says whether nothing is missing. Autovacuum never analyzes a partitioned table, so there none is usual. */
    private boolean importAll(Session administrator, SourceTable table, Gaps gaps) {
        String[] stubs =
                gaps.stubs(table.id()).values().stream().map(Gaps.Stub::name).toArray(String[]::new);
        boolean complete = true;
        for (Relation relation : relations.get(table.id().oid())) {
            complete &= relation.columns() == 0
                    ? !table.storesRows() || table.size().pages() == 0
                    : write(administrator, relation, stubs) == relation.columns();
        }
        return complete;
    }

    private static int write(Session administrator, Relation relation, String[] stubs) {
        try {
            administrator.execute("BEGIN;" + Snapshot.TEXT_FORMS);
            int written = Integer.parseInt(administrator.text(
                    Session.resource(Statistics.class, "import-statistics.sql"),
                    relation.json(),
                    relation.name(),
                    stubs));
            administrator.execute("COMMIT");
            return written;
        } catch (StatementFailure unreadableValue) {
            administrator.execute("ROLLBACK");
            return 0;
        }
    }
}
