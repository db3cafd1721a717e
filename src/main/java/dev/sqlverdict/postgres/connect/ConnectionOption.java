package dev.sqlverdict.postgres.connect;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/** The connection options that are honoured. Each is named as libpq names it. */
enum ConnectionOption {
    HOST("PGHOST", null),
    HOSTADDR("PGHOSTADDR", null),
    PORT("PGPORT", null),
    DBNAME("PGDATABASE", PGProperty.PG_DBNAME),
    USER("PGUSER", PGProperty.USER),
    PASSWORD("PGPASSWORD", PGProperty.PASSWORD),
    PASSFILE("PGPASSFILE", null),
    SERVICE("PGSERVICE", null),
    OPTIONS("PGOPTIONS", PGProperty.OPTIONS),
    SEARCH_PATH(null, PGProperty.CURRENT_SCHEMA),
    APPLICATION_NAME("PGAPPNAME", PGProperty.APPLICATION_NAME),
    CONNECT_TIMEOUT("PGCONNECT_TIMEOUT", PGProperty.CONNECT_TIMEOUT),
    TARGET_SESSION_ATTRS("PGTARGETSESSIONATTRS", PGProperty.TARGET_SERVER_TYPE),
    SSLMODE("PGSSLMODE", PGProperty.SSL_MODE),
    SSLROOTCERT("PGSSLROOTCERT", PGProperty.SSL_ROOT_CERT),
    SSLCERT("PGSSLCERT", PGProperty.SSL_CERT),
    SSLKEY("PGSSLKEY", PGProperty.SSL_KEY),
    SSLPASSWORD(null, PGProperty.SSL_PASSWORD),
    SSLFACTORY(null, PGProperty.SSL_FACTORY),
    SSLNEGOTIATION("PGSSLNEGOTIATION", PGProperty.SSL_NEGOTIATION),
    CHANNEL_BINDING("PGCHANNELBINDING", PGProperty.CHANNEL_BINDING),
    REQUIRE_AUTH("PGREQUIREAUTH", PGProperty.REQUIRE_AUTH),
    GSSENCMODE("PGGSSENCMODE", PGProperty.GSS_ENC_MODE),
    KRBSRVNAME("PGKRBSRVNAME", PGProperty.KERBEROS_SERVER_NAME);

    final @Nullable String variable;
    final @Nullable PGProperty property;

    ConnectionOption(@Nullable String variable, @Nullable PGProperty property) {
        this.variable = variable;
        this.property = property;
    }

    /** Finds an option by libpq's name for it or the JDBC driver's. */
    static Optional<ConnectionOption> named(String name) {
        return Arrays.stream(values())
                .filter(option -> option.keyword().equals(name)
                        || (option.property != null && option.property.getName().equals(name)))
                .findFirst();
    }

    String keyword() {
        return name().toLowerCase(Locale.ROOT);
    }
}
