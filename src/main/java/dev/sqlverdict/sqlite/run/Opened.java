package dev.sqlverdict.sqlite.run;

import dev.sqlverdict.evidence.Plan;
import dev.sqlverdict.sql.Name;
import dev.sqlverdict.sqlite.catalog.ObjectNames;
import dev.sqlverdict.sqlite.connect.Database;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table, or an index of it, that a statement's bytecode opens. */
record Opened(boolean written, Name table, @Nullable Name index) {
    /** Lists what the statement opens, in the order of its bytecode, which includes triggers and foreign keys. */
    static Set<Opened> by(String sql, Database database) {
        Map<Integer, Opened> byPage = new HashMap<>();
        database.forEach("SELECT rootpage, type, name, tbl_name FROM sqlite_schema", row -> {
            Name index = row.getString("type").equals("index") ? ObjectNames.of(row.getString("name")) : null;
            byPage.put(row.getInt("rootpage"), new Opened(false, ObjectNames.of(row.getString("tbl_name")), index));
        });
        Map<Integer, Opened> cursors = new HashMap<>();
        Set<Opened> all = new LinkedHashSet<>();
        database.forEach("EXPLAIN " + sql, row -> {
            int first = row.getInt("p1");
            Opened target = byPage.get(row.getInt("p2"));
            Opened opened =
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

    boolean isReadBy(Plan.Step node) {
        return table.equals(node.table()) && (index == null || index.equals(node.index()));
    }

    private static @Nullable Opened forWriting(@Nullable Opened target) {
        return target == null ? null : new Opened(true, target.table(), target.index());
    }
}
