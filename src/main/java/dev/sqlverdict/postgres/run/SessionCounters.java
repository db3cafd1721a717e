package dev.sqlverdict.postgres.run;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts the rows that a session has written and the blocks that it has read in the user's tables and indexes,
 * including the work of triggers and foreign keys. Two readings can be compared only within one transaction, since the
 * server publishes and resets the counters between transactions.
 *
 * @param rowsByTable the rows inserted, updated or deleted, by the table's OID
 */
record SessionCounters(Map<Long, Long> rowsByTable, long blocks) {
    private record Relation(long oid, long rows, long blocks) {}

    static SessionCounters read(Session session) {
        List<Relation> relations = session.query(
                Resource.text(SessionCounters.class, "tally.sql"),
                row -> new Relation(row.getLong("oid"), row.getLong("written"), row.getLong("blocks")));
        return new SessionCounters(
                relations.stream().collect(ImmutableMap.toImmutableMap(Relation::oid, Relation::rows)),
                relations.stream().mapToLong(Relation::blocks).sum());
    }

    SessionCounters since(SessionCounters earlier) {
        Map<Long, Long> added = new HashMap<>(rowsByTable);
        earlier.rowsByTable.forEach((table, rows) -> added.merge(table, -rows, Long::sum));
        return new SessionCounters(
                ImmutableMap.copyOf(Maps.filterValues(added, rows -> rows > 0)), blocks - earlier.blocks);
    }
}
