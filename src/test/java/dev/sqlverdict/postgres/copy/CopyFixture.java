package dev.sqlverdict.postgres.copy;

import com.google.common.collect.Iterables;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Filling;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.server.Server;
import dev.sqlverdict.testing.TestDatabase;
import java.util.ArrayList;
import java.util.List;

/** A source with its copy, on a server of their own. */
public final class CopyFixture implements AutoCloseable {
    private final List<Server> servers = new ArrayList<>();

    public Copied copy(Login source, String... statements) {
        return copy(
                source,
                new CopyRequest(List.of(statements), new Filling.Real(1), TestDatabase.HOME.tasks(), null, List.of()));
    }

    Copied copy(Login source, CopyRequest request) {
        return Copier.copy(source, this::start, request, Progress.SILENT, original -> Contents.NONE);
    }

    /** Each row as its columns' texts, separated by bars. */
    static List<String> rows(Login login, String sql) {
        try (Session session = login.open()) {
            return session.query(sql, row -> {
                List<String> values = new ArrayList<>();
                for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                    values.add(row.getString(column));
                }
                return String.join("|", values);
            });
        }
    }

    Server server() {
        return Iterables.getLast(servers);
    }

    Server start(int major) {
        servers.add(Server.start(TestDatabase.binaries(major), TestDatabase.HOME.tasks()));
        return server();
    }

    @Override
    public void close() {
        servers.forEach(Server::close);
    }
}
