package dev.sqlverdict.postgres.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Cursor;
import dev.sqlverdict.sql.Phrase;
import dev.sqlverdict.sql.Quoting;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.Set;
import java.util.stream.Stream;
import org.postgresql.copy.PGCopyOutputStream;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** The owner's session, for the statements of a script that cannot run quite as they are written. */
record Author(Session session) {
    /** Settings that would break the driver, name a missing tablespace or access method, leave the visibility map empty, or suit only another machine. */
    private static final Set<String> FIXED_SETTINGS = Set.of(
            "client_encoding",
            "default_table_access_method",
            "default_tablespace",
            "temp_tablespaces",
            "synchronous_commit",
            "statement_timeout");

    void copy(String sql, Stream<String> lines) {
        if (!Phrase.of(sql).contains("from", "stdin")) {
            throw new Failure("COPY can only read rows that follow it in the script, with FROM stdin");
        }
        try (Writer rows =
                new BufferedWriter(new OutputStreamWriter(new PGCopyOutputStream(session.driver(), sql), UTF_8))) {
            for (String row : (Iterable<String>) lines::iterator) {
                rows.append(row).append('\n');
            }
        } catch (SQLException exception) {
            throw Session.failure(exception);
        } catch (IOException exception) {
            throw exception.getCause() instanceof SQLException cause
                    ? Session.failure(cause)
                    : new UncheckedIOException(exception);
        }
    }

    /** Says whether a transaction was open. */
    boolean commit() {
        boolean open = inTransaction();
        if (open) {
            session.execute("COMMIT");
        }
        return open;
    }

    boolean inTransaction() {
        return ((BaseConnection) session.jdbc()).getTransactionState() != TransactionState.IDLE;
    }

    /** Passes over a setting that is another version's or a superuser's. */
    void set(String prefix, Phrase statement) {
        int at = statement.token(1).isAny("session", "local") ? 2 : 1;
        String name = Ascii.toLowerCase(statement.token(at).name());
        boolean assignment = statement.token(at + 1).isAny("=", "to");
        if (!assignment || (!FIXED_SETTINGS.contains(name) && isSettable(name))) {
            session.execute(prefix + statement.text());
        }
    }

    void createSchema(Phrase statement) {
        Cursor cursor = new Cursor(statement.from(2));
        cursor.accept("if", "not", "exists");
        cursor.accept("authorization");
        String name = Quoting.identifier(cursor.name());
        if (cursor.accept("authorization")) {
            cursor.name();
        }
        session.execute(
                "CREATE SCHEMA " + (cursor.rest().isEmpty() ? "IF NOT EXISTS " : "") + name + " " + cursor.rest());
    }

    private boolean isSettable(String name) {
        return !session.query(
                        "SELECT FROM pg_catalog.pg_settings WHERE lower(name) = ? AND context = 'user'",
                        row -> true,
                        name)
                .isEmpty();
    }
}
