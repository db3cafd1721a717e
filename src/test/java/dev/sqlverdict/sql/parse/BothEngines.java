package dev.sqlverdict.sql.parse;

import dev.sqlverdict.catalog.Catalog;
import dev.sqlverdict.postgres.catalog.CatalogReader;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sql.Dialect;
import dev.sqlverdict.sql.Resource;
import dev.sqlverdict.testing.TestDatabase;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The same small tables in PostgreSQL and in SQLite. */
final class BothEngines implements AutoCloseable {
    private static final String SCHEMA = Resource.text(BothEngines.class, "schema.sql");

    private final TestDatabase database = TestDatabase.create(SCHEMA);
    private final Session postgres = database.logins().owner().open();
    private final Catalog catalog = CatalogReader.read(postgres);
    private final Connection sqlite = DriverManager.getConnection("jdbc:sqlite::memory:");

    BothEngines() throws SQLException {
        try (Statement statement = sqlite.createStatement()) {
            statement.executeUpdate(SCHEMA);
        }
        sqlite.setAutoCommit(false);
        postgres.jdbc().setAutoCommit(false);
    }

    Catalog catalog(Dialect dialect) {

        return new Catalog(catalog.tables(), catalog.searchPath(), "", catalog.functions(), dialect);
    }

    /** The rows that the statements return. What they change is rolled back. */
    List<String> rows(Dialect dialect, String... statements) throws SQLException {
        Connection connection = dialect == Dialect.SQLITE ? sqlite : postgres.jdbc();
        List<String> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (statement.execute(sql)) {
                    read(statement.getResultSet(), rows);
                }
            }
        } finally {
            connection.rollback();
        }
        return rows;
    }

    private static void read(ResultSet result, List<String> rows) throws SQLException {
        while (result.next()) {
            StringBuilder row = new StringBuilder();
            for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                row.append(result.getString(column)).append('|');
            }
            rows.add(row.toString());
        }
    }

    @Override
    public void close() throws SQLException {
        sqlite.close();
        postgres.close();
        database.close();
    }
}
