package dev.sqlverdict.postgres.connect;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

import com.google.common.net.HostAndPort;
import com.google.common.net.PercentEscaper;
import dev.sqlverdict.failure.Failure;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The address of a user's database, in any form that psql, JDBC or an ORM takes. It never shows a password. */
public final class DatabaseAddress implements Login {
    private record Route(HostAndPort host, String serverKind) {}

    /** Silenced, or the driver would print some errors twice. The field keeps the logger and its level from the GC. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    static {
        DRIVER_LOG.setLevel(Level.OFF);
    }

    private static final PercentEscaper ESCAPER = new PercentEscaper("-._~", false);
    private static final Set<ConnectionOption> SECRET = Set.of(ConnectionOption.PASSWORD, ConnectionOption.SSLPASSWORD);
    private static final Set<ConnectionOption> IN_LABEL = Set.of(
            ConnectionOption.HOST,
            ConnectionOption.HOSTADDR,
            ConnectionOption.PORT,
            ConnectionOption.DBNAME,
            ConnectionOption.USER);

    private final ConnectionSettings settings;
    private final List<HostAndPort> hosts;

    /** Narrowed to the first route that works, since sessions that share a snapshot must be on the same server. */
    private volatile List<Route> routes;

    private DatabaseAddress(ConnectionSettings settings) {
        this.settings = settings;
        this.hosts = settings.hosts();
        this.routes = settings.serverKinds().stream()
                .flatMap(kind -> hosts.stream().map(host -> new Route(host, kind)))
                .toList();
    }

    /**
     * Reads an address without connecting.
     *
     * @param db a URL, {@code keyword=value} pairs or a database name; if null, {@code DATABASE_URL}
     * @param environment its {@code PG*} variables fill in what the address leaves out
     */
    public static DatabaseAddress parse(@Nullable String db, Map<String, String> environment) {
        String text = db == null ? environment.getOrDefault("DATABASE_URL", "") : db;
        if (text.isBlank()
                && Stream.of(
                                ConnectionOption.HOST,
                                ConnectionOption.HOSTADDR,
                                ConnectionOption.PORT,
                                ConnectionOption.DBNAME,
                                ConnectionOption.USER,
                                ConnectionOption.SERVICE)
                        .allMatch(option ->
                                environment.getOrDefault(option.variable, "").isEmpty())) {
            throw new Failure("name the database with --db, DATABASE_URL or PGDATABASE");
        }
        return new DatabaseAddress(new ConnectionSettings(ConnectionString.parse(text), environment));
    }

    /** The address as a URL without password and parameters. */
    public String label() {
        return label(hosts);
    }

    public String database() {
        return settings.get(ConnectionOption.DBNAME);
    }

    /** A URL that is safe to store: the label, with the address's own parameters. */
    public String withoutPassword() {
        String parameters = settings.given().entrySet().stream()
                .filter(option -> !SECRET.contains(option.getKey()) && !IN_LABEL.contains(option.getKey()))
                .map(option -> option.getKey().keyword() + "=" + ESCAPER.escape(option.getValue()))
                .collect(joining("&"));
        return label() + (parameters.isEmpty() ? "" : "?" + parameters);
    }

    public boolean holdsPassword() {
        return !Collections.disjoint(settings.given().keySet(), SECRET);
    }

    /** Tells whether a URL from {@link #withoutPassword} names this database, under any role or host alias. */
    public boolean isSameDatabase(String url) {
        Map<ConnectionOption, String> given = new EnumMap<>(ConnectionString.parse(url));
        given.keySet().retainAll(IN_LABEL);
        DatabaseAddress other = new DatabaseAddress(new ConnectionSettings(given, Map.of()));
        return database().equals(other.database()) && !Collections.disjoint(endpoints(), other.endpoints());
    }

    /** Returns a login for another role and database, on the server that this address has connected to. */
    public Login as(String user, String password, String database) {
        DatabaseAddress other = new DatabaseAddress(new ConnectionSettings(settings, user, password, database));
        other.routes = routes;
        return other;
    }

    @Override
    public Session open() {
        Map<HostAndPort, String> causes = new LinkedHashMap<>();
        for (Route route : routes) {
            try {
                Session session = new Session(DriverManager.getConnection(
                        "jdbc:postgresql://", settings.properties(route.host(), route.serverKind())));
                routes = List.of(route);
                return session;
            } catch (SQLException exception) {
                causes.put(route.host(), ConnectionErrors.of(exception, settings, route.host()));
            }
        }
        throw new Failure(causes.entrySet().stream()
                .map(cause -> label(List.of(cause.getKey())) + ": " + cause.getValue())
                .collect(joining("; nor to ", "cannot connect to ", "")));
    }

    @Override
    public String toString() {
        return label();
    }

    private Set<String> endpoints() {
        return hosts.stream()
                .flatMap(host -> machines(host.getHost()).map(machine -> machine + " " + host.getPort()))
                .collect(toImmutableSet());
    }

    private static Stream<String> machines(String host) {
        try {
            return Arrays.stream(InetAddress.getAllByName(host))
                    .map(each ->
                            each.isLoopbackAddress() || each.isAnyLocalAddress() ? "localhost" : each.getHostAddress());
        } catch (UnknownHostException unknown) {
            return Stream.of(host);
        }
    }

    private String label(List<HostAndPort> shown) {
        return "postgresql://" + ESCAPER.escape(settings.get(ConnectionOption.USER)) + "@"
                + shown.stream().map(HostAndPort::toString).collect(joining(",")) + "/"
                + ESCAPER.escape(settings.get(ConnectionOption.DBNAME));
    }
}
