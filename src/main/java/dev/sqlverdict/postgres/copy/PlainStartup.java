package dev.sqlverdict.postgres.copy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sqlverdict.postgres.connect.Login;
import dev.sqlverdict.postgres.connect.Logins;
import dev.sqlverdict.postgres.connect.Session;
import dev.sqlverdict.postgres.server.PrivateServer;
import dev.sqlverdict.postgres.server.Role;
import dev.sqlverdict.postgres.server.Server;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.sql.SQLException;
import javax.net.SocketFactory;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Sockets over which the driver cannot impose the JVM's time zone and date order. It names both in its first message,
 * where they outrank the database's settings and become what RESET returns to, and it has no option to leave them out.
 * They are renamed there, letter for letter, to settings without a meaning. Public for the driver alone.
 */
public final class PlainStartup extends SocketFactory {
    static Logins logins(Server server, String database) {
        return new Logins(
                login(server, database, Role.ADMINISTRATOR),
                login(server, database, Role.OWNER),
                login(server, database, Role.RUNNER));
    }

    private static Login login(Server server, String database, Role role) {
        if (!(server instanceof PrivateServer own)) {
            return server.login(database, role);
        }
        URI url = URI.create(own.url(database, role));
        PGSimpleDataSource source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql://%s:%d%s?sslmode=disable&gssEncMode=disable"
                .formatted(url.getHost(), url.getPort(), url.getRawPath()));
        source.setSocketFactory(PlainStartup.class.getName());
        String password = url.getUserInfo().substring(role.roleName().length() + 1);
        return () -> {
            try {
                return new Session(source.getConnection(role.roleName(), password));
            } catch (SQLException exception) {
                throw Session.failure(exception);
            }
        };
    }

    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public OutputStream getOutputStream() throws IOException {
                return new FilterOutputStream(super.getOutputStream()) {
                    private boolean started;

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        if (started) {
                            out.write(bytes, offset, length);
                            return;
                        }
                        started = true;
                        out.write(new String(bytes, offset, length, ISO_8859_1)
                                .replace("\0TimeZone\0", "\0jvm.zone\0")
                                .replace("\0DateStyle\0", "\0jvm.style\0")
                                .getBytes(ISO_8859_1));
                    }
                };
            }
        };
    }

    @Override
    public Socket createSocket(String host, int port) {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
        throw connectsItself();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
        throw connectsItself();
    }

    private static UnsupportedOperationException connectsItself() {
        return new UnsupportedOperationException("the driver asks only for unconnected sockets");
    }
}
