package dev.sqlverdict.app;

import com.google.common.base.Splitter;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.PostgresSource;
import dev.sqlverdict.postgres.connect.BorrowedConnection;
import dev.sqlverdict.postgres.server.ServerProvider;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sandbox.StateDirectory;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;

/** Makes a source of an application's {@link DataSource}. */
final class DataSources {
    private DataSources() {}

    static SqlVerdict sqlVerdict(DataSource dataSource, Rung rung, Map<String, String> environment) {
        String url = url(dataSource);
        if (!url.startsWith("jdbc:postgresql:")) {
            return new SqlVerdict(Target.of(url, environment).with(url, rung), Progress.SILENT);
        }
        // The parameters may hold a password, and only the driver has to understand them.
        String db = Splitter.on('?').splitToList(url).get(0);
        Target target = Target.of(db, environment).with(db, rung);
        ServerProvider serverProvider =
                ServerProvider.local(null, StateDirectory.locate(environment).cache());
        return new SqlVerdict(
                target,
                db,
                () -> new SavedSources(environment).find(db),
                placed -> PostgresSource.at(db, BorrowedConnection.from(dataSource), serverProvider),
                Progress.SILENT);
    }

    private static String url(DataSource dataSource) {
        try (Connection connection = dataSource.getConnection()) {
            DatabaseMetaData database = connection.getMetaData();
            if (!Set.of("PostgreSQL", "SQLite").contains(database.getDatabaseProductName())) {
                throw new Failure("the DataSource is for " + database.getDatabaseProductName()
                        + ", not for PostgreSQL or SQLite");
            }
            return database.getURL();
        } catch (SQLException exception) {
            throw BorrowedConnection.noConnection(exception);
        }
    }
}
