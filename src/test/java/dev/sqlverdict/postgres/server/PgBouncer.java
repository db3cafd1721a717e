package dev.sqlverdict.postgres.server;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import dev.sqlverdict.sandbox.ScratchFolder;
import dev.sqlverdict.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pooler in transaction mode whose clients all share one server connection. It skips the test if it is not installed. */
public final class PgBouncer implements AutoCloseable {
    private final ScratchFolder folder;
    private final Process process;
    private final String url;

    public PgBouncer(String serverUrl, String settings) throws IOException, InterruptedException {
        Optional<Path> program = Stream.concat(
                        Splitter.on(':').splitToStream(System.getenv("PATH")), Stream.of("/usr/sbin"))
                .map(place -> Path.of(place, "pgbouncer"))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(program.isPresent(), "pgbouncer is not installed");
        OsAccount account = OsAccount.current();
        folder = ScratchFolder.create(account.reachable(TestDatabase.HOME.tasks()));
        Path own = account.makeFolder(folder.path().resolve("pooler"));
        URI server = URI.create(serverUrl);
        List<String> login = Splitter.on(':').splitToList(server.getUserInfo());
        int port = Cluster.freePort();
        Path users = account.makeOwnerOf(
                Files.writeString(own.resolve("users"), "\"%s\" \"%s\"\n".formatted(login.get(0), login.get(1))));
        Path configuration = account.makeOwnerOf(Files.writeString(own.resolve("pgbouncer.ini"), """
                [databases]
                * = host=%s port=%d
                [pgbouncer]
                listen_addr = %1$s
                listen_port = %d
                unix_socket_dir =
                auth_type = scram-sha-256
                auth_file = %s
                pool_mode = transaction
                default_pool_size = 1
                %s
                """.formatted(
                        server.getHost(), server.getPort(), port, users, settings)));
        Path log = own.resolve("log");
        process = new ProcessBuilder(
                        account.command(List.of(program.orElseThrow().toString(), configuration.toString())))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        while (!Files.readString(log).contains("process up")) {
            if (!process.isAlive()) {
                throw new IOException(Files.readString(log));
            }
            Thread.sleep(10);
        }
        url = serverUrl.replace(":" + server.getPort() + "/", ":" + port + "/");
    }

    public String url() {
        return url;
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        folder.close();
    }
}
