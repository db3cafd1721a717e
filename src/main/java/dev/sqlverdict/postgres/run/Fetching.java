package dev.sqlverdict.postgres.run;

import dev.sqlverdict.analysis.StatementKind;
import dev.sqlverdict.engine.Runner;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;
import org.postgresql.core.BaseStatement;
import org.postgresql.core.QueryExecutor;

/** The two ways to take a result of any size in constant memory without forbidding parallel plans. */
final class Fetching {
    /** With fewer unwanted rows than this left, reading on is cheaper than connecting anew. */
    private static final int ROWS_WORTH_DRAINING = 10_000;

    private static final int BATCH_ROWS = 1_000;

    private Fetching() {}

    /** For a query. If it stops in the middle of the result, the connection is of no more use, and is abandoned. */
    static void copy(Session session, String query, Predicate<byte[]> wantsMore, Runnable abandon) {
        CopyOut copy = null;
        try {
            copy = session.driver().getCopyAPI().copyOut("COPY (" + query + "\n) TO STDOUT");
            int unwanted = 0;
            for (byte[] line; unwanted < ROWS_WORTH_DRAINING && (line = copy.readFromCopy()) != null; ) {
                if (unwanted > 0 || !wantsMore.test(line)) {
                    unwanted++;
                }
            }
        } catch (SQLException exception) {
            throw Session.failure(exception);
        } finally {
            if (copy != null && copy.isActive()) {
                abandon.run();
            }
        }
    }

    /**
     * For a write, a CALL or an EXECUTE, which COPY does not take, and which the server runs to their end before it sends a row. A result
     * without rows or columns is given as the number of rows written.
     */
    static void batches(Session session, String sql, Runner.RowSink sink) {
        try (Statement statement = session.jdbc().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(BATCH_ROWS);
            // The driver asks for batches by itself only in a transaction that it has begun.
            if (!statement.unwrap(BaseStatement.class).executeWithFlags(sql, QueryExecutor.QUERY_FORWARD_CURSOR)) {
                if (StatementKind.of(sql, Dialect.POSTGRESQL) != StatementKind.CALL) {
                    sink.accept(List.of(String.valueOf(statement.getLargeUpdateCount())));
                }
                return;
            }
            ResultSet rows = statement.getResultSet();
            int columns = rows.getMetaData().getColumnCount();
            for (boolean wanted = true; wanted && rows.next(); ) {
                List<@Nullable String> row = new ArrayList<>(columns);
                for (int column = 1; column <= columns; column++) {
                    row.add(rows.getString(column));
                }
                wanted = sink.accept(row);
            }
        } catch (SQLException exception) {
            throw Session.failure(exception);
        }
    }
}
