package dev.sqlverdict.sqlite.run;

import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.connect.SqliteConnection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table, or an index of it, that a statement's bytecode opens. */
record OpenedBTree(boolean written, Name table, @Nullable Name index) {
    /** Lists what the statement opens, in the order of its bytecode, which includes triggers and foreign keys. */
    static Set<OpenedBTree> by(String sql, SqliteConnection database) {
        Map<Integer, OpenedBTree> byPage = new HashMap<>();
        database.forEach("SELECT rootpage, type, name, tbl_name FROM sqlite_schema", row -> {
            Name index = row.getString("type").equals("index") ? ObjectNames.of(row.getString("name")) : null;
            byPage.put(
                    row.getInt("rootpage"), new OpenedBTree(false, ObjectNames.of(row.getString("tbl_name")), index));
        });
        Map<Integer, OpenedBTree> cursors = new HashMap<>();
        Set<OpenedBTree> all = new LinkedHashSet<>();
        database.forEach("EXPLAIN " + sql, row -> {
            int first = row.getInt("p1");
            OpenedBTree target = byPage.get(row.getInt("p2"));
            OpenedBTree opened =
                    switch (row.getString("opcode")) {
                        case "OpenRead", "ReopenIdx" -> cursors.compute(first, (cursor, earlier) -> target);
                        case "OpenWrite" -> forWriting(cursors.compute(first, (cursor, earlier) -> target));
                        case "Clear" -> forWriting(byPage.get(first));
                        // A write searches an index through the cursor by which it changes it.
                        case "SeekGE", "SeekGT", "SeekLE", "SeekLT" -> cursors.get(first);
                        default -> null;
                    };
            if (opened != null) {
                all.add(opened);
            }
        });
        return all;
    }

    boolean isReadBy(Plan.Node node) {
        return table.equals(node.table()) && (index == null || index.equals(node.index()));
    }

    private static @Nullable OpenedBTree forWriting(@Nullable OpenedBTree target) {
        return target == null ? null : new OpenedBTree(true, target.table(), target.index());
    }
}
