package dev.sqlverdict.postgres.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.sqlverdict.failure.Failure;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Properties;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How addresses are read. Nothing here connects. */
class DatabaseAddressTest {
    private static final Map<String, String> ENVIRONMENT = Map.of("PGUSER", "me", "HOME", "/nonexistent");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            postgresql://ann:pw@db.example:6432/shop           | ann@db.example:6432/shop
            postgres://db_1/shop?schema=public&pgbouncer=true  | me@db_1:5432/shop
            postgresql+psycopg://ann@db/shop                   | ann@db:5432/shop
            postgresql://                                      | me@localhost:5432/me
            postgresql:///shop?host=db&port=1&user=ann@corp    | ann%40corp@db:1/shop
            postgresql://ann@corp:p@w?#@db/a%20b+c             | ann%40corp@db:5432/a%20b%2Bc
            postgresql://[2001:db8::1]:1,b,c:3/shop            | me@[2001:db8::1]:1,b:5432,c:3/shop
            jdbc:postgresql://db/a+b?user=ann&ssl&tcpKeepAlive | ann@db:5432/a%20b
            jdbc:postgresql:shop                               | me@localhost:5432/shop
            host=a,::1 port = 7 dbname='it\\'s' keepalives=1   | me@a:7,[::1]:7/it%27s
            shop                                               | me@localhost:5432/shop
            """)
    void readsEachFormOfAddress(String db, String label) {
        assertThat(DatabaseAddress.parse(db, ENVIRONMENT).label()).isEqualTo("postgresql://" + label);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            postgresql://db/?password=a+b%26                 | password        | a+b&
            jdbc:postgresql://db/?password=a+b               | password        | a b
            password='a b\\\\' host=db                       | password        | a b\\
            postgresql://db/?options=-c%20a%3Db              | options         | -c a=b
            postgresql://db/?options=-c+a%3Db                | options         | -c a=b
            postgresql://db/?schema=public                   | currentSchema   |
            postgresql://db/?schema=tenant                   | currentSchema   | tenant
            jdbc:postgresql://db/?currentSchema=a,b          | currentSchema   | a,b
            postgresql://db/?application_name=x              | ApplicationName | x
            postgresql://db/?connect_timeout=3               | loginTimeout    | 3
            postgresql://db/?ssl=true                        | sslmode         | require
            jdbc:postgresql://db/?ssl=true                   | sslmode         | verify-full
            jdbc:postgresql://db/?sslmode=require&ssl=true   | sslmode         | require
            postgresql://db/?sslmode=require&sslrootcert=ca  | sslmode         | verify-ca
            postgresql://db/?sslrootcert=system              | sslmode         | verify-full
            jdbc:postgresql://db/?preferQueryMode=simple     | preferQueryMode |
            """)
    void tellsTheDriverWhatTheAddressMeans(String db, String property, String value) {
        assertThat(properties(db, ENVIRONMENT).getProperty(property)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            postgresql://ann:hunter/2@db/shop         | @ out of place
            postgresql://ann:1/x?y=hunter@db/shop     | @ out of place
            postgresql://db:1?password=x@hunter       | @ out of place
            postgresql://ann:hunter/shop              | invalid host or port
            postgresql://ann:hunter%zz@db/shop        | hexadecimal
            postgresql://db/shop&password=hunter      | malformed
            postgresql://db/shop?password=x&hunter    | without a value
            postgresql://db:99999/shop                | invalid port
            postgresql://db/shop?sslmdoe=verify-full  | TLS parameter
            postgresql://db/shop?sslmode=hunter       | sslmode must be
            postgresql://%2Frun%2Fpostgresql/shop     | Unix sockets
            mysql://ann:hunter@db/shop                | not a PostgreSQL URL
            ann:hunter@db/shop                        | not a PostgreSQL URL
            Host=db;Password=hunter                   | unknown keyword
            host=db;password=hunter                   | malformed
            user= password=hunter                     | malformed
            password=x hunter                         | single quotes
            password='hunter                          | single quotes
            host=a,b port=1,2,3                       | 3 ports for 2 hosts
            connect_timeout=soon                      | number of seconds
            target_session_attrs=hunter               | must be any
            """)
    void namesWhatIsWrongWithoutQuotingIt(String db, String cause) {
        assertThatThrownBy(() -> DatabaseAddress.parse(db, ENVIRONMENT))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(cause)
                .satisfies(failure ->
                        assertThat(Throwables.getStackTraceAsString(failure)).doesNotContain("hunter"));
    }

    @Property(seed = "1", tries = 3000)
    void anUnescapedPasswordIsNeverShown(
            @ForAll @Chars({'/', '@', '?', ':', '#', '&', '=', '%', ',', '[', ' ', 'Z', '7'}) @StringLength(max = 6)
                    String password) {
        String shown;
        try {
            shown = DatabaseAddress.parse("postgresql://ann:" + password + "@db/shop", ENVIRONMENT)
                    .label();
        } catch (Failure failure) {
            shown = failure.getMessage();
        }
        assertThat(shown).doesNotContain("Z", "7");
    }

    @Property(seed = "1", tries = 200)
    void anEscapedPasswordArrivesWhole(@ForAll @StringLength(min = 1, max = 20) String password) {
        String url = "postgresql://ann:" + URLEncoder.encode(password, UTF_8).replace("+", "%20") + "@db/shop";
        assertThat(properties(url, ENVIRONMENT).getProperty("password")).isEqualTo(password);
    }

    @Test
    void theAddressBeatsTheServiceWhichBeatsTheEnvironment(@TempDir Path home) throws IOException {
        Files.writeString(
                home.resolve(".pg_service.conf"),
                "[other]\nport=9\n[live]\n# note\nhost=b\ndbname=b\n[next]\nuser=x\n");
        var environment = Map.of(
                "HOME",
                home.toString(),
                "PGSERVICE",
                "live",
                "PGHOST",
                "c",
                "PGUSER",
                "c",
                "DATABASE_URL",
                "postgres:///url");
        assertThat(DatabaseAddress.parse("a", environment).label()).isEqualTo("postgresql://c@b:5432/a");
        assertThat(DatabaseAddress.parse(null, environment).label()).isEqualTo("postgresql://c@b:5432/url");
        assertThatThrownBy(() -> DatabaseAddress.parse("service=gone", environment))
                .hasMessageContaining("gone is not in");
    }

    @Test
    void guessesNoDatabaseWhenNothingNamesOne() {
        assertThatThrownBy(() -> DatabaseAddress.parse(null, Map.of())).hasMessageContaining("--db");
    }

    @Test
    void takesTheFirstFittingLineOfAPrivatePasswordFile(@TempDir Path home) throws IOException {
        Path file = Files.writeString(
                home.resolve(".pgpass"), "#*:*:*:*:no\nother:*:*:*:no\n\\:\\:1:5432:*:ann:a\\:b\\\\\r\n*:*:*:*:last\n");
        var environment = Map.of("HOME", home.toString());
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThat(properties("postgresql://ann@[::1]/x", environment)).containsEntry("password", "a:b\\");
        assertThat(properties("postgresql://bob@db/x", environment)).containsEntry("password", "last");
        assertThat(properties("postgresql://bob:own@db/x", environment)).containsEntry("password", "own");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(properties("postgresql://bob@db/x", environment)).containsEntry("password", "");
    }

    private static Properties properties(String db, Map<String, String> environment) {
        ConnectionSettings settings = new ConnectionSettings(ConnectionString.parse(db), environment);
        return settings.properties(settings.hosts().get(0), "any");
    }
}
