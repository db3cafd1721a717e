package dev.sqlverdict.postgres;

import dev.sqlverdict.catalog.Activity;
import dev.sqlverdict.engine.Copy;
import dev.sqlverdict.engine.CopyRequest;
import dev.sqlverdict.engine.Progress;
import dev.sqlverdict.engine.Source;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.catalog.ActivityReader;
import dev.sqlverdict.postgres.catalog.IndexComparison;
import dev.sqlverdict.postgres.connect.Address;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.copy.Copied;
import dev.sqlverdict.postgres.copy.Copier;
import dev.sqlverdict.postgres.script.Omissions;
import dev.sqlverdict.postgres.server.Binaries;
import dev.sqlverdict.postgres.server.Host;
import dev.sqlverdict.postgres.server.OwnedServer;
import dev.sqlverdict.postgres.server.Server;
import dev.sqlverdict.postgres.shape.Counters;
import dev.sqlverdict.postgres.shape.GeneratedRows;
import dev.sqlverdict.postgres.shape.Shape;
import dev.sqlverdict.postgres.snapshot.Snapshot;
import dev.sqlverdict.sandbox.SnapshotFile;
import dev.sqlverdict.sql.Name;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database as a source. It owns the private server that holds its sandbox. */
public final class PostgresSource implements Source {
    /** A script names no version, so it gets the newest. */
    private static final int MAJOR_FOR_SCRIPTS = 18;

    /** Connects to the database. A script needs the private server for that, since it must be loaded first. */
    @FunctionalInterface
    private interface Origin {
        Opened open(IntFunction<Server> serverForMajor);
    }

    /** @param omissions what the database lacks of the script that it was loaded from */
    private record Opened(Login login, Omissions omissions) {}

    private final String label;
    private final Origin origin;
    private final OwnedServer server;

    private PostgresSource(String label, Origin origin, Host host) {
        this.label = label;
        this.origin = origin;
        server = new OwnedServer(host);
    }

    public static PostgresSource at(Address address, Host host) {
        return at(address.label(), address, host);
    }

    public static PostgresSource at(String label, Login login, Host host) {
        return new PostgresSource(label, serverForMajor -> new Opened(login, new Omissions()), host);
    }

    /** Returns a source that the loader creates on the private server, as from a script. */
    public static PostgresSource loaded(
            String label, Function<Logins, Omissions> loader, @Nullable Path pgBin, Path cache) {
        Origin origin = serverForMajor -> {
            Server server = serverForMajor.apply(pgBin == null ? MAJOR_FOR_SCRIPTS : Binaries.majorIn(pgBin));
            server.createDatabase("source", "");
            Omissions omissions = loader.apply(server.logins("source"));
            return new Opened(server.logins("source").administrator(), omissions);
        };
        return new PostgresSource(label, origin, Host.local(pgBin, cache));
    }

    @Override
    public String label() {
        return label;
    }

    @Override
    public Copy copy(CopyRequest request, Progress progress) {
        IntFunction<Server> serverForMajor = serverFor(request, progress);
        Opened opened = origin.open(serverForMajor);
        Login source = opened.login();
        // The counters are read first, since copying adds a scan to each table.
        Activity activity = Counters.read(source, request.filling());
        Copied copied = Copier.copy(
                source,
                serverForMajor,
                request,
                progress,
                original -> GeneratedRows.of(request.filling(), calls -> Shape.read(original, calls)));
        return new PostgresCopy(copied.lacking(opened.omissions().notes(), opened.omissions()::obstacle), activity);
    }

    @Override
    public List<String> snapshot(CopyRequest request, Path file, Progress progress) {
        SnapshotFile.checkPlace(file);
        Opened opened = origin.open(serverFor(request, progress));
        Snapshot snapshot = Snapshot.take(opened.login(), request, progress);
        SnapshotFile.write(snapshot, file);
        return Stream.concat(opened.omissions().notes().stream(), snapshot.notes().stream())
                .toList();
    }

    @Override
    public Activity activity() {
        return ActivityReader.read(liveLogin());
    }

    @Override
    public boolean hasIndex(Name index, String createSql) {
        return IndexComparison.matches(liveLogin(), index, createSql);
    }

    @Override
    public void close() {
        server.close();
    }

    private Login liveLogin() {
        return origin.open(major -> {
                    throw new Failure(label + " is a file, which has no counters; give the database's URL");
                })
                .login();
    }

    private IntFunction<Server> serverFor(CopyRequest request, Progress progress) {
        return major -> server.get(major, request.folder(), progress);
    }
}
