package dev.sqlverdict.postgres.server;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import com.google.common.net.UrlEscapers;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.sandbox.ScratchFolder;
import dev.sqlverdict.sql.Quoting;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.util.PasswordUtil;

/**
 * A private PostgreSQL server on loopback, with random passwords that exist only in this process's memory. The server
 * and its data are gone after {@link #close()}, and after this process ends in any way.
 */
public final class Server implements AutoCloseable {
    static final String HOST = "127.0.0.1";
    private static final String MAINTENANCE_DATABASE = "postgres";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final int major;
    private final ScratchFolder folder;
    private final Cluster.Listener listener;
    private final Map<Role, String> passwords;

    private Server(int major, ScratchFolder folder, Cluster.Listener listener, Map<Role, String> passwords) {
        this.major = major;
        this.folder = folder;
        this.listener = listener;
        this.passwords = passwords;
    }

    /** Keeps its data below the folder. As root it runs as nobody, in a temporary folder if nobody cannot enter that one. */
    public static Server start(Binaries binaries, Path folder) {
        Server server = launch(binaries, ScratchFolder.create(Account.current().reachable(folder)));
        try (Session session = server.administer(MAINTENANCE_DATABASE)) {
            for (Role role : List.of(Role.OWNER, Role.RUNNER)) {
                session.execute("CREATE ROLE " + role.roleName() + " LOGIN PASSWORD "
                        + Quoting.literal(verifier(server.password(role))));
            }
            session.execute("GRANT pg_read_all_data TO " + Role.RUNNER.roleName());
            return server;
        } catch (RuntimeException exception) {
            server.close();
            throw exception;
        }
    }

    public int major() {
        return major;
    }

    /** Where the data really is, and so the disk that it fills. */
    public Path folder() {
        return folder.path();
    }

    /**
     * Makes a database that belongs to the owner, as does its public schema.
     *
     * @param optionsSql empty, or options of CREATE DATABASE other than OWNER; a locale needs {@code TEMPLATE template0}
     */
    public void createDatabase(String name, String optionsSql) {
        String owner = Role.OWNER.roleName();
        try (Session session = administer(MAINTENANCE_DATABASE)) {
            session.execute("CREATE DATABASE " + Quoting.identifier(name) + " OWNER " + owner + " " + optionsSql);
        }
        try (Session session = administer(name)) {
            session.execute("ALTER SCHEMA public OWNER TO " + owner + "; REVOKE CREATE ON SCHEMA public FROM PUBLIC");
        }
    }

    /** Drops a database, even while it has sessions. */
    public void dropDatabase(String name) {
        try (Session session = administer(MAINTENANCE_DATABASE)) {
            session.execute("DROP DATABASE IF EXISTS " + Quoting.identifier(name) + " WITH (FORCE)");
        }
    }

    public Login login(String database, Role role) {
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setServerNames(new String[] {HOST});
        source.setPortNumbers(new int[] {listener.port()});
        source.setDatabaseName(database);
        source.setUser(role.roleName());
        source.setPassword(password(role));
        source.setSslMode("disable");
        return () -> {
            try {
                return new Session(source.getConnection());
            } catch (SQLException exception) {
                throw new Failure(
                        "cannot connect to the sandbox: "
                                + Session.failure(exception).getMessage(),
                        exception);
            }
        };
    }

    public Logins logins(String database) {
        return new Logins(
                login(database, Role.ADMINISTRATOR), login(database, Role.OWNER), login(database, Role.RUNNER));
    }

    /** The administrator's URL. It holds the password, so it is never to be shown. */
    public String url(String database) {
        return url(database, Role.ADMINISTRATOR);
    }

    /** A role's URL. It holds the password, so it is never to be shown. */
    public String url(String database, Role role) {
        return "postgresql://" + role.roleName() + ":" + password(role) + "@" + HOST + ":" + listener.port() + "/"
                + UrlEscapers.urlPathSegmentEscaper().escape(database);
    }

    /** Any thread may call it, a shutdown hook too, any number of times. */
    @Override
    public void close() {
        listener.process().close();
        folder.close();
    }

    private static Server launch(Binaries binaries, ScratchFolder folder) {
        Map<Role, String> passwords =
                Maps.toMap(EnumSet.allOf(Role.class), role -> HexFormat.of().formatHex(randomBytes()));
        try {
            Cluster cluster = new Cluster(binaries, folder.path());
            cluster.initialize(verifier(requireNonNull(passwords.get(Role.ADMINISTRATOR))));
            return new Server(binaries.major(), folder, cluster.listen(Cluster::freePort), passwords);
        } catch (IOException exception) {
            folder.close();
            throw new Failure("cannot set up the sandbox's PostgreSQL: " + exception.getMessage(), exception);
        } catch (RuntimeException exception) {
            folder.close();
            throw exception;
        }
    }

    private Session administer(String database) {
        return login(database, Role.ADMINISTRATOR).open();
    }

    private String password(Role role) {
        return requireNonNull(passwords.get(role));
    }

    /** One iteration: stretching adds nothing to 192 random bits, and would slow every connection. */
    private static String verifier(String password) {
        return PasswordUtil.encodeScramSha256(password.toCharArray(), 1, randomBytes());
    }

    private static byte[] randomBytes() {
        byte[] bytes = new byte[24];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
