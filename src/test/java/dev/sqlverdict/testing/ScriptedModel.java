package dev.sqlverdict.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sqlverdict.sql.lex.Lexer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;

/** An endpoint on loopback that gives its responses in turn, the last one for ever, and records each request. */
public final class ScriptedModel implements AutoCloseable {
    /** Headers by their names in lower case. */
    public record Request(String path, Map<String, String> headers, JsonNode body) {
        public String question() {
            return body.path("messages")
                    .valueStream()
                    .reduce((earlier, later) -> later)
                    .orElseThrow()
                    .path("content")
                    .asText();
        }
    }

    public record Response(int status, Map<String, String> headers, String body) {}

    @FunctionalInterface
    public interface Turn {
        Response to(Request request);
    }

    public static final Turn HANG = request -> {
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(20));
        return status(504, "").to(request);
    };

    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public ScriptedModel(Turn... turns) {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> serve(exchange, turns));
        server.start();
    }

    /** An answer with one proposal for each statement; none means "no change". */
    public static String answer(String... statements) {
        return json(Map.of(
                "proposals",
                Stream.of(statements)
                        .map(sql -> Map.of("sql", List.of(sql), "why", "It reads less."))
                        .toList()));
    }

    public static Turn proposes(String... statements) {
        return says(answer(statements));
    }

    /** Proposes in the words that the gate used for the query's, since a real name or value does not get back in. */
    public static Turn proposesFor(String query, String... statements) {
        return request -> {
            String shown = request.question()
                    .substring(request.question().indexOf("# The statement"))
                    .split("\n", 2)[1];
            Map<String, String> words = new HashMap<>();
            Streams.forEachPair(
                    Lexer.code(query).stream(),
                    Lexer.code(shown).stream(),
                    (real, masked) -> words.put(real.text(), masked.text()));
            return proposes(Stream.of(statements)
                            .map(sql -> Lexer.replace(sql, token -> words.getOrDefault(token.text(), token.text())))
                            .toArray(String[]::new))
                    .to(request);
        };
    }

    public static Turn says(String text) {
        return completion(Map.of("content", text), "stop");
    }

    /** Billed as 1,000 tokens in and 200 out, 150 of them reasoning. */
    public static Turn completion(Map<String, String> message, String finishReason) {
        return status(
                200,
                json(Map.of(
                        "choices", List.of(Map.of("message", message, "finish_reason", finishReason)),
                        "usage",
                                Map.of(
                                        "prompt_tokens",
                                        1000,
                                        "completion_tokens",
                                        200,
                                        "completion_tokens_details",
                                        Map.of("reasoning_tokens", 150)))));
    }

    public static Turn status(int status, String body) {
        return request -> new Response(status, Map.of(), body);
    }

    public static Turn busy(int status, String retryAfter) {
        return request ->
                new Response(status, Map.of("Retry-After", retryAfter), "{\"error\": {\"message\": \"try later\"}}");
    }

    public static String json(Object value) {
        return JSON.valueToTree(value).toString();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/v1";
    }

    public List<Request> requests() {
        return requests;
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }

    private void serve(HttpExchange exchange, Turn[] turns) throws IOException {
        try (exchange) {
            Map<String, String> headers = new HashMap<>();
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(Ascii.toLowerCase(name), values.get(0)));
            Request request =
                    new Request(exchange.getRequestURI().getPath(), headers, JSON.readTree(exchange.getRequestBody()));
            requests.add(request);
            Response response = turns[Math.min(requests.size(), turns.length) - 1].to(request);
            response.headers().forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(response.status(), 0);
            exchange.getResponseBody().write(response.body().getBytes(UTF_8));
        }
    }
}
