package dev.sqlverdict.postgres.run;

import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import com.google.common.collect.TreeMultiset;
import dev.sqlverdict.analysis.References;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.sql.ast.Dml;
import dev.sqlverdict.sql.ast.Node;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a call has added to and taken from every table, by the row versions that its transaction has left. */
final class TableChanges {
    private static final int MAX_ROWS = 1_000_000;

    /** With row security off, a row that it would hide is an error. */
    private static final String SETTINGS =
            "SET LOCAL search_path = pg_catalog, pg_temp; SET LOCAL row_security = off; SET LOCAL jit = off";

    /**
     * @param text an expression for a row
     * @param added the row versions that the call has made
     * @param removed those that it has replaced or deleted
     * @param kept the places of rows that some transaction has marked, and that are still there
     */
    private record Written(
            String table, String text, Multiset<String> added, Multiset<String> removed, Set<String> kept) {}

    private final Session session;
    private final String pinnedNow;
    private final String sequences;
    private final Tally before;
    private final Node statement;

    /** Comes before the call, within its transaction. The statement is the bound tree of the call. */
    TableChanges(Session session, String pinnedNow, Node statement) {
        this.statement = statement;
        this.session = session;
        this.pinnedNow = pinnedNow;
        if (!session.text("SHOW track_counts").equals("on")) {
            throw new StatementFailure(
                    "the rows that a call writes cannot be found while the sandbox has track_counts off",
                    "55000",
                    null);
        }
        sequences = session.text(Resource.text(TableChanges.class, "sequence-values.sql"));
        before = Tally.read(session);
        session.execute("SAVEPOINT unchanged");
    }

    /**
     * Undoes the call, and gives its changes in order, as result rows of this width. For a routine, a row that ends as it began is no
     * change. For a write it is one, since the row is still locked and its triggers fire.
     */
    List<List<@Nullable String>> undo(int width) {
        session.execute(SETTINGS);
        String[] defaulted = References.defaultedColumns(statement).entrySet().stream()
                .flatMap(table -> table.getValue().stream()
                        .map(column ->
                                table.getKey().schema() + "." + table.getKey().name() + "." + column))
                .toArray(String[]::new);
        List<Written> tables = Tally.read(session).since(before).rowsByTable().keySet().stream()
                .flatMap(oid -> session
                        .query(
                                Resource.text(TableChanges.class, "row-text.sql"),
                                row -> new Written(
                                        row.getString(1),
                                        row.getString(2),
                                        TreeMultiset.create(),
                                        TreeMultiset.create(),
                                        new HashSet<>()),
                                pinnedNow,
                                defaulted,
                                sequences,
                                oid)
                        .stream())
                .sorted(Comparator.comparing(Written::table))
                .toList();
        for (Written table : tables) {
            each(
                    table,
                    table.text(),
                    "age(xmin) <= 0",
                    (place, row) -> table.added().add(row));
            each(
                    table,
                    "''",
                    "age(xmin) > 0 AND xmax <> '0'",
                    (place, row) -> table.kept().add(place));
        }
        session.execute("ROLLBACK TO unchanged; " + SETTINGS);
        List<List<@Nullable String>> changes = new ArrayList<>();
        for (Written table : tables) {
            each(
                    table,
                    table.text(),
                    "xmax <> '0'",
                    (place, row) -> table.removed().add(row, table.kept().contains(place) ? 0 : 1));
            Multiset<String> unchanged = statement.all(Dml.class).isEmpty()
                    ? Multisets.intersection(table.added(), table.removed())
                    : TreeMultiset.create();
            Multisets.difference(table.removed(), unchanged)
                    .forEach(row -> changes.add(Runner.change(width, table.table(), "-" + row)));
            Multisets.difference(table.added(), unchanged)
                    .forEach(row -> changes.add(Runner.change(width, table.table(), "+" + row)));
        }
        return changes;
    }

    private void each(Written table, String text, String condition, BiConsumer<String, String> action) {
        List<List<String>> rows = session.query(
                "SELECT ctid, %s FROM ONLY %s WHERE %s LIMIT %d"
                        .formatted(text, table.table(), condition, MAX_ROWS + 1),
                row -> List.of(row.getString(1), row.getString(2)));
        if (rows.size() > MAX_ROWS) {
            throw new StatementFailure(
                    "it changes more rows of " + table.table() + " than the " + MAX_ROWS + " that can be compared",
                    "53400",
                    null);
        }
        rows.forEach(row -> action.accept(row.get(0), row.get(1)));
    }
}
