package dev.sqlverdict.postgres.server;

import dev.sqlverdict.postgres.connect.DatabaseAddress;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.sandbox.ScratchFolder;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** A server with settings that only take effect at its start, such as the logging collector and preloaded libraries. */
public final class ConfiguredServer implements AutoCloseable {
    private final String password;
    private final ScratchFolder folder =
            ScratchFolder.create(OsAccount.current().reachable(TestDatabase.HOME.tasks()));
    private final Cluster.Listener listener;

    public ConfiguredServer(int major, String settings) throws IOException {
        password = UUID.randomUUID().toString();
        Cluster cluster = new Cluster(TestDatabase.binaries(major), folder.path());
        cluster.initialize(password);
        Files.writeString(data().resolve("postgresql.conf"), settings, StandardOpenOption.APPEND);
        OsAccount.current().makeOwnerOf(data().resolveSibling("log"));
        listener = cluster.listen(Cluster::freePort);
    }

    /** A streaming replica. Its primary must be idle, since the files are copied while it runs. */
    public ConfiguredServer(int major, ConfiguredServer primary) throws IOException {
        password = primary.password;
        Cluster cluster = new Cluster(TestDatabase.binaries(major), folder.path());
        try (Stream<Path> files = Files.walk(primary.data())) {
            for (Path file :
                    files.filter(each -> !each.endsWith("postmaster.pid")).toList()) {
                OsAccount.current()
                        .makeOwnerOf(
                                Files.copy(file, data().resolve(primary.data().relativize(file))));
            }
        }
        OsAccount.current().makeOwnerOf(Files.createFile(data().resolve("standby.signal")));
        Files.writeString(
                data().resolve("postgresql.conf"),
                "\nprimary_conninfo = 'host=%s port=%d user=%s password=%s'\n"
                        .formatted(
                                SandboxServer.HOST,
                                primary.listener.port(),
                                TaskRole.ADMINISTRATOR.roleName(),
                                password),
                StandardOpenOption.APPEND);
        listener = cluster.listen(Cluster::freePort);
    }

    public Path data() {
        return folder.path().resolve("server/data");
    }

    public Login login(String database) {
        return login(database, TaskRole.ADMINISTRATOR.roleName(), password);
    }

    public Login login(String database, String role, String secret) {
        return DatabaseAddress.parse(url(database, role, secret), Map.of());
    }

    @Override
    public void close() {
        listener.process().close();
        folder.close();
    }

    /** The administrator's URL, with its password. */
    public String url(String database) {
        return url(database, TaskRole.ADMINISTRATOR.roleName(), password);
    }

    private String url(String database, String role, String secret) {
        return "postgresql://" + role + ":" + secret + "@" + SandboxServer.HOST + ":" + listener.port() + "/"
                + database;
    }
}
