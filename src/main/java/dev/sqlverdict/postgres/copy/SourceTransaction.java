package dev.sqlverdict.postgres.copy;

import dev.sqlverdict.engine.StatementFailure;
import dev.sqlverdict.postgres.connect.ReadOnlyAccess;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Quoting;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import java.util.function.IntConsumer;
import org.postgresql.copy.CopyOut;
import org.postgresql.copy.PGCopyOutputStream;

/** A read-only transaction on the source. All its settings are local, so it works through a transaction pooler. */
final class SourceTransaction implements AutoCloseable {
    private static final String BEGIN = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;";

    /** Makes the source and the sandbox write and read values as text in the same way. */
    static final String TEXT_FORMS = """
            SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3; SET LOCAL standard_conforming_strings = on;
            SET LOCAL array_nulls = on; SET LOCAL xmloption = content; SET LOCAL lc_monetary = 'C';
            """;

    /** Only a sequential scan from the first page gives the rows in their physical order. */
    private static final String FOR_ROWS = """
            SET LOCAL statement_timeout = '1h'; SET LOCAL synchronize_seqscans = off; SET LOCAL enable_seqscan = on;
            SET LOCAL enable_indexscan = off; SET LOCAL enable_indexonlyscan = off; SET LOCAL enable_bitmapscan = off;
            """;

    private static final int BUFFER_BYTES = 1 << 16;

    private final Session session;
    private boolean replica;

    /** Takes ownership of the session. */
    SourceTransaction(Session session) {
        this.session = session;
        // A named statement would stay behind on a pooler's server connection.
        session.driver().setPrepareThreshold(0);
    }

    void begin() {
        session.execute(BEGIN + ReadOnlyAccess.CAUTION + TEXT_FORMS);
        replica = isReplica();
    }

    /** Begins with the snapshot that another transaction exported. */
    void join(String exported) {
        session.execute(BEGIN + "SET TRANSACTION SNAPSHOT " + Quoting.literal(exported) + ";" + ReadOnlyAccess.CAUTION
                + TEXT_FORMS + FOR_ROWS);
        replica = isReplica();
    }

    /** Switches to the settings for reading rows. Exports the snapshot for other connections, if the role may. */
    Optional<String> startReadingRows() {
        session.execute(FOR_ROWS);
        return session.isTrue("SELECT has_function_privilege('pg_export_snapshot()', 'EXECUTE')")
                ? Optional.of(session.text("SELECT pg_export_snapshot()"))
                : Optional.empty();
    }

    /** Raises the statement timeout enough to scan a table. */
    void allowScans() {
        session.execute("SET LOCAL statement_timeout = '1h'");
    }

    /** Feeds one COPY of the source into one of the sandbox, which the caller ends. */
    PGCopyOutputStream pipe(String read, Session sandbox, String write, IntConsumer bytes) {
        try {
            PGCopyOutputStream target = new PGCopyOutputStream(sandbox.driver(), write, BUFFER_BYTES);
            CopyOut rows = session.driver().getCopyAPI().copyOut(read);
            for (byte[] row = rows.readFromCopy(); row != null; row = rows.readFromCopy()) {
                target.write(row);
                bytes.accept(row.length);
            }
            return target;
        } catch (SQLException | IOException exception) {
            // Either side may be in the middle of its COPY, where it would take no further statement.
            abort();
            // The driver's COPY drops the reason that a server gives when it ends the connection.
            if (replica
                    && exception instanceof SQLException sql
                    && String.valueOf(sql.getSQLState()).startsWith("08")) {
                throw new StatementFailure(
                        "the connection was lost, as in a conflict with recovery", sql.getSQLState(), sql);
            }
            throw Session.failure(
                    exception instanceof SQLException sql ? sql : new SQLException(exception.getMessage(), exception));
        }
    }

    Session session() {
        return session;
    }

    int major() {
        return Integer.parseInt(session.text("SHOW server_version_num")) / 10_000;
    }

    Instant moment() {
        return session.query(
                        "SELECT now()",
                        row -> row.getObject(1, OffsetDateTime.class).toInstant())
                .get(0);
    }

    private boolean isReplica() {
        return session.isTrue("SELECT pg_is_in_recovery()");
    }

    /** Cuts the connection, even in the middle of a COPY. */
    private void abort() {
        try {
            session.jdbc().abort(Runnable::run);
        } catch (SQLException exception) {
            throw Session.failure(exception);
        }
    }

    /** Ends the transaction first, so that a pooler can use its connection again. */
    @Override
    public void close() {
        try (session) {
            session.execute("ROLLBACK");
        } catch (StatementFailure connectionGone) {
            // The server has then ended the transaction itself.
        }
    }
}
