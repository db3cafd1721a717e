package dev.sqlverdict.mcp;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sqlverdict.app.assistant.AssistantService;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.transport.StdioServerTransportProvider;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.concurrent.CountDownLatch;
import reactor.core.publisher.Mono;

/** Serves one client over a pair of streams. */
public final class StdioServer {
    /** Signals when the SDK stops reading, and serializes sends, since the SDK's queue refuses concurrent ones. */
    private record SerializedTransport(McpServerTransport transport, CountDownLatch closed)
            implements McpServerTransport {
        @Override
        public Mono<Void> sendMessage(JSONRPCMessage message) {
            return Mono.defer(() -> {
                synchronized (this) {
                    return Mono.fromFuture(transport.sendMessage(message).toFuture());
                }
            });
        }

        @Override
        public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
            return transport.unmarshalFrom(data, type);
        }

        @Override
        public Mono<Void> closeGracefully() {
            return transport.closeGracefully();
        }

        @Override
        public void close() {
            transport.close();
            closed.countDown();
        }
    }

    private StdioServer() {}

    /** Serves until the input ends or holds a line that is not JSON-RPC. */
    public static void serve(AssistantService service, InputStream input, OutputStream output) {
        CountDownLatch closed = new CountDownLatch(1);
        new McpTools(service).serve(McpServer.sync(new StdioServerTransportProvider(McpTools.MAPPER, input, output) {
            @Override
            public void setSessionFactory(McpServerSession.Factory factory) {
                super.setSessionFactory(transport -> factory.create(new SerializedTransport(transport, closed)));
            }
        }));
        Uninterruptibles.awaitUninterruptibly(closed);
    }
}
