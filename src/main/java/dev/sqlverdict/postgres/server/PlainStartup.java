package dev.sqlverdict.postgres.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import javax.net.SocketFactory;

/**
 * Makes sockets that keep the driver from imposing the JVM's time zone and date order. The driver always sends both in
 * its start-up message, where they override the database's settings and become what RESET returns to. The socket
 * renames them to unused settings with names of the same length. The class is public only so that the driver can load
 * it.
 */
public final class PlainStartup extends SocketFactory {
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
