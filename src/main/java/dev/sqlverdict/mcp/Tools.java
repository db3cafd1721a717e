package dev.sqlverdict.mcp;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import dev.sqlverdict.app.assistant.Answer;
import dev.sqlverdict.app.assistant.Assistance;
import dev.sqlverdict.app.assistant.Caller;
import dev.sqlverdict.app.assistant.Subject;
import dev.sqlverdict.failure.Failure;
import dev.sqlverdict.sandbox.Rung;
import dev.sqlverdict.sql.Resource;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpSyncServer;
import io.modelcontextprotocol.server.McpSyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import io.modelcontextprotocol.spec.McpSchema.Tool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Dispatches calls of the tools in {@code tools.json}. The SDK has already checked the arguments' schemas. */
final class Tools {
    private static final ObjectMapper JSON = new ObjectMapper();
    static final McpJsonMapper MAPPER = new JacksonMcpJsonMapper(JSON);

    /** The default wait stays well below the minute after which clients commonly give up. */
    private static final int WAIT_SECONDS = 25;

    private static final int TUNE_SECONDS = 120;

    /** Reports a mistake in the arguments that JSON Schema, as far as all clients support it, cannot rule out. */
    private static final class WrongArguments extends Failure {
        private static final long serialVersionUID = 1;

        WrongArguments(String message) {
            super(message);
        }
    }

    private final Assistance assistance;

    Tools(Assistance assistance) {
        this.assistance = assistance;
    }

    McpSyncServer serve(McpServer.SyncSpecification<?> server) {
        try {
            server.jsonMapper(MAPPER)
                    .serverInfo(
                            "sqlverdict",
                            Objects.requireNonNullElse(Tools.class.getPackage().getImplementationVersion(), "unknown"))
                    .instructions(Resource.text(Tools.class, "instructions.txt"))
                    .capabilities(
                            McpSchema.ServerCapabilities.builder().tools(false).build())
                    .validateToolInputs(true);
            JSON.readValue(Resource.text(Tools.class, "tools.json"), new TypeReference<List<Tool>>() {})
                    .forEach(tool -> server.toolCall(tool, this::call));
            return server.build();
        } catch (IOException exception) {
            throw new UncheckedIOException(exception);
        }
    }

    private CallToolResult call(McpSyncServerExchange exchange, CallToolRequest request) {
        JsonNode arguments = JSON.valueToTree(Objects.requireNonNullElse(request.arguments(), Map.of()));
        Caller caller = new Caller(
                exchange.sessionId(),
                Duration.ofSeconds(arguments.path("wait_seconds").asInt(WAIT_SECONDS)),
                progress(exchange, request));
        try {
            Map<String, Object> parts =
                    answer(request.name(), caller, arguments).parts();
            return CallToolResult.builder()
                    .structuredContent(parts)
                    .addTextContent(JSON.valueToTree(parts).toString())
                    .isError(false)
                    .build();
        } catch (RuntimeException failure) {
            String reason = failure instanceof WrongArguments wrong ? wrong.getMessage() : assistance.explain(failure);
            return CallToolResult.builder().addTextContent(reason).isError(true).build();
        }
    }

    private Answer answer(String tool, Caller caller, JsonNode arguments) {
        String source = arguments.path("source").asText();
        String task = arguments.path("task").asText();
        String sql = arguments.path("sql").asText();
        int offset = arguments.path("offset").asInt();
        return switch (tool) {
            case "list_sources" -> assistance.sources(caller);
            case "list_slow_queries" -> assistance.slowQueries(caller, source, offset);
            case "describe" ->
                oneOf(arguments, "source", "task").equals("task")
                        ? assistance.describeTask(caller, task, texts(arguments.path("names")), offset)
                        : assistance.describeSource(caller, source, texts(arguments.path("names")), offset);
            case "start_task" ->
                assistance.startTask(
                        caller,
                        source,
                        subject(arguments),
                        arguments.has("data")
                                ? Rung.valueOf(
                                        Ascii.toUpperCase(arguments.path("data").asText()))
                                : null);
            case "measure_baseline" -> assistance.baseline(caller, task);
            case "store_script" -> assistance.storeScript(caller, task, sql);
            case "run_script" ->
                assistance.runScript(caller, task, arguments.path("sha256").asText());
            case "run_select" -> assistance.select(caller, task, sql);
            case "tune" ->
                assistance.tune(
                        caller,
                        task,
                        Duration.ofSeconds(arguments.path("seconds").asInt(TUNE_SECONDS)));
            case "get_report" -> assistance.report(caller, task);
            case "poll_job" -> assistance.poll(caller, arguments.path("job").asText());
            case "end_task" ->
                arguments.path("cancel").asBoolean()
                        ? assistance.cancel(caller, task)
                        : assistance.finish(caller, task);
            default -> throw new IllegalStateException("the tool " + tool + " has no work");
        };
    }

    private static Subject subject(JsonNode arguments) {
        return switch (oneOf(arguments, "sql", "view", "queries")) {
            case "sql" -> new Subject.Written(arguments.path("sql").asText());
            case "view" -> new Subject.View(arguments.path("view").asText());
            default -> new Subject.Listed(texts(arguments.path("queries")));
        };
    }

    private static String oneOf(JsonNode arguments, String... names) {
        List<String> given = Stream.of(names).filter(arguments::has).toList();
        if (given.size() != 1) {
            throw new WrongArguments("give exactly one of " + String.join(", ", names));
        }
        return given.get(0);
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    private static Consumer<String> progress(McpSyncServerExchange exchange, CallToolRequest request) {
        Object token = request.progressToken();
        AtomicInteger count = new AtomicInteger();
        return doing -> {
            if (token != null) {
                exchange.progressNotification(ProgressNotification.builder(token, count.incrementAndGet())
                        .message(doing)
                        .build());
            }
        };
    }
}
