package dev.sqlverdict.postgres.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Session;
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

/** Wraps the owner's session, to run the statements of a script that need adapting, such as COPY and SET. */
record OwnerSession(Session session) {
    /** Changing these could break the driver, name what is missing, skip the visibility map or time out too soon. */
    private static final Set<String> FIXED_SETTINGS = Set.of(
            "client_encoding",
            "default_table_access_method",
            "default_tablespace",
            "temp_tablespaces",
            "synchronous_commit",
            "statement_timeout");

    void copy(String sql, Stream<String> lines) {
        if (!ScriptStatement.of(sql).readsStandardInput()) {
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

    /** Commits, and returns whether a transaction was open. */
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

    /** Runs a SET, unless the setting is fixed, unknown to this version, or only for superusers. */
    void set(String prefix, ScriptStatement statement) {
        String settable =
                "SELECT EXISTS (SELECT FROM pg_catalog.pg_settings WHERE lower(name) = ? AND context = 'user')";
        String name = statement.assignedSetting().orElse(null);
        if (name == null || (!FIXED_SETTINGS.contains(name) && session.isTrue(settable, name))) {
            session.execute(prefix + statement.sql());
        }
    }
}
