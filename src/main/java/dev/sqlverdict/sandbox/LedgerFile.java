package dev.sqlverdict.sandbox;

import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Resource;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteJDBCLoader;

/** Runs SQL on the ledger's file. Each call has its own connection and transaction, so concurrent use is safe. */
final class LedgerFile {
    private static final int FORMAT = 1;
    private static final int BUSY_TIMEOUT_MILLIS = 30_000;
    private static boolean driverLoaded;

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final StateDirectory home;
    private final Path file;

    LedgerFile(StateDirectory home) {
        this.home = home;
        file = home.ledger();
    }

    void change(String sql, @Nullable Object... parameters) {
        query(sql, row -> true, parameters);
    }

    <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        try (Connection connection = connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setString(index + 1, Objects.toString(parameters[index], null));
            }
            List<T> result = new ArrayList<>();
            for (ResultSet rows = statement.execute() ? statement.getResultSet() : null;
                    rows != null && rows.next(); ) {
                result.add(reader.read(rows));
            }
            return result;
        } catch (SQLException | IOException | IllegalArgumentException exception) {
            throw new Failure("cannot use the ledger " + file + ": " + cause(exception), exception);
        }
    }

    private Connection connect() throws SQLException, IOException {
        loadDriver(home);
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (FileAlreadyExistsException usual) {
            // The file is created here only because SQLite would make it readable by all.
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setBusyTimeout(BUSY_TIMEOUT_MILLIS);
        Connection connection = config.createConnection("jdbc:sqlite:" + file.toUri());
        try (Statement statement = connection.createStatement()) {
            if (format(statement) == 0) {
                statement.executeUpdate("BEGIN IMMEDIATE");
                if (format(statement) == 0) {
                    statement.executeUpdate(Resource.text(LedgerFile.class, "ledger.sql"));
                }
                statement.executeUpdate("COMMIT");
            }
            if (format(statement) > FORMAT) {
                throw new SQLException("a newer sqlverdict wrote it; use that one, or another SQLVERDICT_HOME");
            }
            return connection;
        } catch (SQLException exception) {
            connection.close();
            throw exception;
        }
    }

    private static int format(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery("PRAGMA user_version")) {
            return row.getInt(1);
        }
    }

    /** Unpacks the driver's library into a scratch folder. In /tmp, each killed process would leave a megabyte. */
    private static synchronized void loadDriver(StateDirectory home) throws SQLException {
        if (driverLoaded) {
            return;
        }
        // The driver would print each failure with a stack trace.
        Logger log = Logger.getLogger("org.sqlite");
        log.setLevel(Level.OFF);
        try (ScratchFolder folder = ScratchFolder.create(home.tasks())) {
            System.setProperty("org.sqlite.tmpdir", folder.path().toString());
            driverLoaded = SQLiteJDBCLoader.initialize();
        } catch (Failure failure) {
            throw failure;
        } catch (Exception exception) {
            throw new SQLException(
                    "SQLite cannot be unpacked beside it: the disk is full, or runs no programs", exception);
        } finally {
            log.setLevel(null);
        }
    }

    private static String cause(Exception exception) {
        int code = exception instanceof SQLException sql ? sql.getErrorCode() : 0;
        return switch (SQLiteErrorCode.getErrorCode(code)) {
            case SQLITE_BUSY -> "another program has kept it locked for " + BUSY_TIMEOUT_MILLIS / 1000 + " s";
            case SQLITE_FULL -> "the disk is full";
            case SQLITE_NOTADB, SQLITE_CORRUPT ->
                "it is damaged; move it away to start a new one, and add the saved sources again";
            default -> String.valueOf(exception.getMessage());
        };
    }
}
