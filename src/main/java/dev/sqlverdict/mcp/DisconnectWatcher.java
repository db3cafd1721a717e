package dev.sqlverdict.mcp;

import com.google.common.base.Strings;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.modelcontextprotocol.spec.HttpHeaders;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Detects that an HTTP client has left: it ended its session, or its event stream broke and it did not return. */
final class DisconnectWatcher extends HttpFilter {
    private static final long serialVersionUID = 1;

    private final transient Consumer<String> onDisconnect;
    private final Duration grace;
    private final transient Multiset<String> listening = ConcurrentHashMultiset.create();

    /** Identifies the latest break of each session's stream, so that an earlier break's timer does nothing. */
    private final transient Map<String, Object> latestBreaks = new ConcurrentHashMap<>();

    DisconnectWatcher(Consumer<String> onDisconnect, Duration grace) {
        this.onDisconnect = onDisconnect;
        this.grace = grace;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String session = Strings.nullToEmpty(request.getHeader(HttpHeaders.MCP_SESSION_ID));
        latestBreaks.remove(session);
        chain.doFilter(request, response);
        if (request.getMethod().equals("DELETE") && response.getStatus() == HttpServletResponse.SC_OK) {
            onDisconnect.accept(session);
        } else if (request.getMethod().equals("GET") && request.isAsyncStarted()) {
            listening.add(session);
            request.getAsyncContext().addListener(onEnd(() -> streamBroke(session)));
        }
    }

    private void streamBroke(String session) {
        listening.remove(session);
        Object mark = new Object();
        latestBreaks.put(session, mark);
        CompletableFuture.delayedExecutor(grace.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> {
                    if (latestBreaks.remove(session, mark) && !listening.contains(session)) {
                        onDisconnect.accept(session);
                    }
                });
    }

    /** Listens only for completion, which also follows a timeout or an error. */
    private static AsyncListener onEnd(Runnable work) {
        return new AsyncListener() {
            @Override
            public void onComplete(AsyncEvent event) {
                work.run();
            }

            @Override
            public void onTimeout(AsyncEvent event) {}

            @Override
            public void onError(AsyncEvent event) {}

            @Override
            public void onStartAsync(AsyncEvent event) {}
        };
    }
}
