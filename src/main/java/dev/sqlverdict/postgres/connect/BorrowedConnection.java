package dev.sqlverdict.postgres.connect;

import dev.sqlverdict.failure.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** A connection from an application's pool. It is returned with its original settings, outside any transaction. */
public final class BorrowedConnection extends Session {
    private final boolean autoCommit;
    private final int prepareThreshold;

    private BorrowedConnection(Connection connection) throws SQLException {
        super(connection);
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        // Turning auto-commit on would commit the application's transaction, and our reads would roll it back.
        if (driver.getTransactionState() != TransactionState.IDLE) {
            throw new Failure(
                    "the DataSource gave a connection that is in a transaction; pass the pool itself, outside any test transaction");
        }
        autoCommit = connection.getAutoCommit();
        prepareThreshold = driver.getPrepareThreshold();
        connection.setAutoCommit(true);
    }

    public static Login from(DataSource dataSource) {
        return () -> {
            try {
                return take(dataSource.getConnection());
            } catch (SQLException exception) {
                throw noConnection(exception);
            }
        };
    }

    public static Failure noConnection(SQLException exception) {
        return new Failure("cannot connect through the DataSource: " + exception.getMessage(), exception);
    }

    private static Session take(Connection connection) throws SQLException {
        try {
            return new BorrowedConnection(connection);
        } catch (SQLException | Failure failure) {
            connection.close();
            throw failure;
        }
    }

    @Override
    public void close() {
        try (Connection connection = jdbc()) {
            if (!connection.isClosed()) {
                if (connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE) {
                    rollBack();
                }
                driver().setPrepareThreshold(prepareThreshold);
                connection.setAutoCommit(autoCommit);
            }
        } catch (SQLException exception) {
            throw failure(exception);
        }
    }
}
