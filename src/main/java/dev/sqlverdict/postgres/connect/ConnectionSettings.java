package dev.sqlverdict.postgres.connect;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.primitives.Ints;
import dev.sqlverdict.failure.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.PGProperty;
import org.postgresql.ssl.DefaultJavaSSLFactory;

/** Checks connection options, and completes them as libpq does: from the service file, environment and defaults. */
final class ConnectionSettings {
    private static final Pattern HOST_NAME =
            Pattern.compile("[\\p{L}\\w.-]+|[\\p{XDigit}.]*(:[\\p{XDigit}.]*){2,7}(%[\\w.-]+)?");

    /** Matches a password that a syntax mistake has put into another option, where error messages would show it. */
    private static final Pattern STRAY_PASSWORD = Pattern.compile("(?i)(password|pwd)\\s*=|://");

    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private final Map<ConnectionOption, String> options = new EnumMap<>(ConnectionOption.class);
    private final Map<ConnectionOption, String> given;

    ConnectionSettings(Map<ConnectionOption, String> given, Map<String, String> environment) {
        this.given = given;
        for (ConnectionOption option : ConnectionOption.values()) {
            if (option.variable != null
                    && !environment.getOrDefault(option.variable, "").isEmpty()) {
                options.put(option, environment.get(option.variable));
            }
        }
        add(given);
        ClientFiles files = new ClientFiles(environment);
        if (options.containsKey(ConnectionOption.SERVICE)) {
            add(files.service(get(ConnectionOption.SERVICE)));
            add(given);
        }
        options.putIfAbsent(ConnectionOption.USER, System.getProperty("user.name"));
        options.putIfAbsent(ConnectionOption.DBNAME, get(ConnectionOption.USER));
        options.putIfAbsent(ConnectionOption.PASSFILE, files.inHome(".pgpass"));
        options.putIfAbsent(ConnectionOption.APPLICATION_NAME, "sqlverdict");
        options.putIfAbsent(ConnectionOption.CONNECT_TIMEOUT, "10");
        if (!get(ConnectionOption.CONNECT_TIMEOUT).matches("\\d{1,6}")) {
            throw new Failure("connect_timeout must be a number of seconds");
        }
        completeTls(files);
    }

    /** Copies a server's settings for another role in another database. */
    ConnectionSettings(ConnectionSettings server, String user, String password, String database) {
        given = Map.of();
        options.putAll(server.options);
        options.keySet().removeAll(List.of(ConnectionOption.OPTIONS, ConnectionOption.SEARCH_PATH));
        options.putAll(Map.of(
                ConnectionOption.USER, user, ConnectionOption.PASSWORD, password, ConnectionOption.DBNAME, database));
    }

    /** Returns only the options that the address itself gives. */
    Map<ConnectionOption, String> given() {
        return given;
    }

    /** Returns the option's value, or an empty string if it is not set. */
    String get(ConnectionOption option) {
        return options.getOrDefault(option, "");
    }

    List<HostAndPort> hosts() {
        List<String> names = list(
                options.containsKey(ConnectionOption.HOSTADDR) ? ConnectionOption.HOSTADDR : ConnectionOption.HOST);
        List<String> ports = list(ConnectionOption.PORT);
        if (ports.size() != 1 && ports.size() != names.size()) {
            throw new Failure("the database address has " + ports.size() + " ports for " + names.size() + " hosts");
        }
        return IntStream.range(0, names.size())
                .mapToObj(index ->
                        HostAndPort.fromParts(host(names.get(index)), port(ports.get(ports.size() == 1 ? 0 : index))))
                .toList();
    }

    /** The kinds of server to look for, best first, as the driver names them. */
    List<String> serverKinds() {
        return switch (get(ConnectionOption.TARGET_SESSION_ATTRS)) {
            case "", "any" -> List.of("any");
            case "read-write", "primary", "master" -> List.of("primary");
            case "read-only", "standby", "secondary", "slave" -> List.of("secondary");
            case "prefer-standby", "preferSecondary", "preferSlave" -> List.of("secondary", "any");
            case "preferPrimary" -> List.of("primary", "any");
            default ->
                throw new Failure(
                        "target_session_attrs must be any, read-write, read-only, primary, standby or prefer-standby");
        };
    }

    /** Returns the given password, else the password file's, else an empty string. */
    String password(HostAndPort host) {
        List<String> key = List.of(
                host.getHost(),
                Integer.toString(host.getPort()),
                get(ConnectionOption.DBNAME),
                get(ConnectionOption.USER));
        return Optional.ofNullable(options.get(ConnectionOption.PASSWORD))
                .or(() -> ClientFiles.password(Path.of(get(ConnectionOption.PASSFILE)), key))
                .orElse("");
    }

    /** What the JDBC driver needs to reach one host. */
    Properties properties(HostAndPort host, String serverKind) {
        Properties properties = new Properties();
        options.forEach((option, value) -> {
            if (option.property != null) {
                option.property.set(properties, value);
            }
        });
        PGProperty.PG_HOST.set(properties, host.getHost());
        PGProperty.PG_PORT.set(properties, host.getPort());
        PGProperty.PASSWORD.set(properties, password(host));
        PGProperty.TARGET_SERVER_TYPE.set(properties, serverKind);
        PGProperty.LOGIN_TIMEOUT.set(properties, get(ConnectionOption.CONNECT_TIMEOUT));
        PGProperty.TCP_KEEP_ALIVE.set(properties, true);
        // For poolers in transaction mode: no named prepared statements, and no SET after start-up.
        PGProperty.PREPARE_THRESHOLD.set(properties, 0);
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(properties, "12");
        return properties;
    }

    private void add(Map<ConnectionOption, String> more) {
        options.putAll(more);
        options.forEach((option, value) -> {
            if (option != ConnectionOption.PASSWORD
                    && option != ConnectionOption.SSLPASSWORD
                    && STRAY_PASSWORD.matcher(value).find()) {
                throw new Failure(
                        "the database address is malformed: other settings have run into its " + option.keyword());
            }
        });
    }

    private void completeTls(ClientFiles files) {
        if (options.remove(ConnectionOption.SSLROOTCERT, "system")) {
            options.put(ConnectionOption.SSLFACTORY, DefaultJavaSSLFactory.class.getName());
            options.putIfAbsent(ConnectionOption.SSLMODE, "verify-full");
        }
        Map.of(
                        ConnectionOption.SSLROOTCERT,
                        "root.crt",
                        ConnectionOption.SSLCERT,
                        "postgresql.crt",
                        ConnectionOption.SSLKEY,
                        "postgresql.key")
                .forEach((option, name) -> {
                    String file = files.inHome(".postgresql/" + name);
                    if (Files.exists(Path.of(file))) {
                        options.putIfAbsent(option, file);
                    }
                });
        if (options.containsKey(ConnectionOption.SSLROOTCERT)) {
            options.replace(ConnectionOption.SSLMODE, "require", "verify-ca");
        }
        // "no-verify" is node-postgres's name for "require".
        options.replace(ConnectionOption.SSLMODE, "no-verify", "require");
        if (!SSL_MODES.contains(options.getOrDefault(ConnectionOption.SSLMODE, "prefer"))) {
            throw new Failure("sslmode must be one of " + String.join(", ", SSL_MODES));
        }
    }

    private List<String> list(ConnectionOption option) {
        return Splitter.on(',').trimResults().splitToList(get(option));
    }

    private static String host(String name) {
        if (name.startsWith("/") || name.startsWith("@")) {
            throw new Failure(
                    "Unix sockets are not supported; connect over TCP, with localhost as the host if the server listens there");
        }
        if (!name.isEmpty() && !HOST_NAME.matcher(name).matches()) {
            throw new Failure("the database address has an invalid host name");
        }
        return name.isEmpty() ? "localhost" : name;
    }

    private static int port(String text) {
        Integer port = Ints.tryParse(text.isEmpty() ? "5432" : text);
        if (port == null || port < 1 || port > 65535) {
            throw new Failure("the database address has an invalid port");
        }
        return port;
    }
}
