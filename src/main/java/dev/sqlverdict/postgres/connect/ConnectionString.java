package dev.sqlverdict.postgres.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sql.Quoting;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads a URL, a {@code keyword=value} string or a database name. Errors quote none of the text: if it is malformed,
 * any part may be a piece of the password.
 */
final class ConnectionString {
    private static final Pattern URL = Pattern.compile(
            "(jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://(?:([^/]*)@)?([^/?]*)(?:/([^?]*))?(?:\\?(.*))?",
            Pattern.DOTALL | Pattern.CASE_INSENSITIVE);
    private static final Pattern HOST = Pattern.compile("(?:\\[([^]]+)]|([^:\\[\\]]*))(?::(\\d*))?");
    private static final Pattern PARAMETER = Pattern.compile("\\?\\w+=");
    private static final Pattern KEYWORD = Pattern.compile("\\w+\\s*=");
    private static final Pattern SETTING = Pattern.compile(
            "\\s*(\\w+)\\s*=\\s*+(?:'((?:[^'\\\\]|\\\\.)*+)'|(?!')((?:[^\\s\\\\]|\\\\.)*+))", Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final String SHORT_JDBC_URL = "jdbc:postgresql:";

    /** libpq's options that change neither where a connection goes nor how safe it is. */
    private static final Pattern HARMLESS = Pattern.compile(
            "client_encoding|fallback_application_name|keepalives\\w*|tcp_user_timeout|load_balance_hosts|sslcompression|sslsni");

    private final Map<ConnectionOption, String> options = new EnumMap<>(ConnectionOption.class);

    private ConnectionString() {}

    static Map<ConnectionOption, String> parse(String text) {
        ConnectionString parser = new ConnectionString();
        parser.read(text.strip());
        parser.options.values().removeIf(String::isEmpty);
        return parser.options;
    }

    /** Returns the option that a keyword sets. It is empty for a keyword that can safely be ignored. */
    static Optional<ConnectionOption> option(String keyword) {
        Optional<ConnectionOption> option = ConnectionOption.named(keyword);
        if (option.isEmpty() && !HARMLESS.matcher(keyword).matches()) {
            throw new Failure(
                    "the connection settings hold an unknown keyword; the usual ones are host, port, dbname, user,"
                            + " password and sslmode, and a value with spaces needs single quotes");
        }
        return option;
    }

    /** Drops the backslash before each escaped character. */
    static String unescape(String text) {
        return ESCAPE.matcher(text).replaceAll("$1");
    }

    private void read(String text) {
        Matcher url = URL.matcher(text);
        if (url.matches()) {
            readUrl(url);
        } else if (text.startsWith(SHORT_JDBC_URL)) {
            read(SHORT_JDBC_URL + "///" + text.substring(SHORT_JDBC_URL.length()));
        } else if (KEYWORD.matcher(text).lookingAt()) {
            readSettings(text);
        } else if (CharMatcher.anyOf(":@=").matchesAnyOf(text)) {
            throw new Failure(
                    "the database address is not a PostgreSQL URL, such as postgresql://user@host:5432/database");
        } else {
            options.put(ConnectionOption.DBNAME, text);
        }
    }

    private void readSettings(String text) {
        Matcher setting = SETTING.matcher(text);
        for (int position = 0; position < text.length(); position = setting.end()) {
            if (!setting.region(position, text.length()).lookingAt()) {
                throw new Failure(
                        "the connection settings are not keyword=value pairs; a value with spaces needs single quotes");
            }
            String value = unescape(setting.group(setting.group(2) == null ? 3 : 2));
            option(setting.group(1)).ifPresent(option -> options.put(option, value));
        }
    }

    private void readUrl(Matcher url) {
        boolean jdbc = url.group(1) != null;
        String credentials = Strings.nullToEmpty(url.group(2));
        String database = Strings.nullToEmpty(url.group(4));
        if (database.contains("@") || PARAMETER.matcher(credentials).find()) {
            throw malformed("has an @ out of place");
        }
        int colon = credentials.indexOf(':');
        options.put(ConnectionOption.USER, decode(colon < 0 ? credentials : credentials.substring(0, colon), false));
        options.put(ConnectionOption.PASSWORD, colon < 0 ? "" : decode(credentials.substring(colon + 1), false));
        options.put(ConnectionOption.DBNAME, decode(database, jdbc));
        readHosts(url.group(3));
        for (String parameter : Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(url.group(5)))) {
            List<String> parts = Splitter.on('=').limit(2).splitToList(parameter);
            String name = decode(parts.get(0), jdbc);
            if (parameter.contains("@") && ConnectionOption.named(name).isEmpty()) {
                throw malformed("has an @ out of place");
            }
            if (parts.size() < 2 && !jdbc) {
                throw malformed("has a parameter without a value");
            }
            // libpq keeps a plus sign, but ORMs use it to encode the space in "-c name=value".
            readParameter(
                    name,
                    parts.size() < 2 ? "true" : decode(parts.get(1), jdbc || parameter.startsWith("options=-c+")),
                    jdbc);
        }
    }

    private void readHosts(String text) {
        List<String> hosts = new ArrayList<>();
        List<String> ports = new ArrayList<>();
        for (String part : Splitter.on(',').split(text)) {
            Matcher host = HOST.matcher(part);
            if (!host.matches()) {
                throw malformed("has an invalid host or port");
            }
            hosts.add(decode(host.group(host.group(1) == null ? 2 : 1), false));
            ports.add(Strings.nullToEmpty(host.group(3)));
        }
        options.put(ConnectionOption.HOST, String.join(",", hosts));
        options.put(ConnectionOption.PORT, String.join(",", ports));
    }

    /** Ignores unknown parameters, which ORMs add, but refuses any that may be meant to make TLS stricter. */
    private void readParameter(String name, String value, boolean jdbc) {
        Optional<ConnectionOption> option = ConnectionOption.named(name);
        if (option.isPresent()) {
            options.put(option.get(), value);
        } else if (name.equals("schema")) {
            // Prisma's URLs nearly all name the default, and PgBouncer refuses any search path at start-up.
            options.put(
                    ConnectionOption.SEARCH_PATH,
                    value.equals("public") || value.isEmpty() ? "" : Quoting.identifier(value));
        } else if (name.equals("ssl")) {
            options.putIfAbsent(
                    ConnectionOption.SSLMODE,
                    switch (value) {
                        case "true", "1", "" -> jdbc ? "verify-full" : "require";
                        case "false", "0" -> "";
                        default -> value;
                    });
        } else if (name.toLowerCase(Locale.ROOT).startsWith("ssl")
                && !HARMLESS.matcher(name).matches()) {
            throw new Failure(
                    "the database URL has a TLS parameter that is not supported; use sslmode, sslrootcert, sslcert, sslkey and sslpassword");
        }
    }

    private static String decode(String text, boolean plusIsSpace) {
        try {
            return URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException quotesTheText) {
            throw malformed("has a % without two hexadecimal digits");
        }
    }

    private static Failure malformed(String fault) {
        return new Failure("the database URL " + fault
                + "; in a name or password, write / as %2F, @ as %40, ? as %3F, & as %26 and % as %25");
    }
}
