package dev.sqlverdict.propose.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.sqlverdict.evidence.FigureFormat;
import dev.sqlverdict.propose.model.AnswerFormat;
import dev.sqlverdict.propose.model.NoReply;
import dev.sqlverdict.propose.model.NoReply.Reach;
import dev.sqlverdict.propose.model.Prompt;
import dev.sqlverdict.propose.model.PromptResponder;
import dev.sqlverdict.propose.model.Reply;
import dev.sqlverdict.propose.model.ReplyTimeout;
import dev.sqlverdict.propose.model.TokenUsage;
import dev.sqlverdict.sandbox.AtExit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Runs the agent in a new, empty folder for each prompt. Afterwards it kills its processes and deletes the folder. */
public final class AgentProcess implements PromptResponder {
    /** The shell's statuses for a program that it cannot find or run. */
    private static final Set<Integer> NOT_STARTED = Set.of(126, 127);

    private final AgentCommand command;
    private final BooleanSupplier permitted;
    private final ReplyTimeout replyTimeout;

    /** Permission is asked before each start. */
    public AgentProcess(AgentCommand command, BooleanSupplier permitted, ReplyTimeout replyTimeout) {
        this.command = command;
        this.permitted = permitted;
        this.replyTimeout = replyTimeout;
    }

    @Override
    public Reply ask(Prompt prompt) {
        if (!permitted.getAsBoolean()) {
            throw new NoReply(Reach.THIS_PROMPT, "permission to start it was not given");
        }
        try (Invocation start = new Invocation(Files.createTempDirectory("sqlverdict-agent"))) {
            return start.run(prompt);
        } catch (IOException | ExecutionException exception) {
            throw new NoReply(Reach.TRANSIENT, "it could not be run", exception.toString());
        }
    }

    /** One run of the agent. Its files lie outside the task's folder, which holds the sandbox's data and passwords. */
    private final class Invocation implements AutoCloseable {
        private final Path folder;
        private final Path output;
        private final Path errors;
        private final Path answer;
        /** Processes are collected as they appear, since an orphan is no longer listed as a descendant. */
        private final Set<ProcessHandle> processes = ConcurrentHashMap.newKeySet();

        private final AtExit atExit;

        Invocation(Path folder) {
            this.folder = folder;
            output = folder.resolve("output");
            errors = folder.resolve("errors");
            answer = command.writesAnswer() ? folder.resolve("answer") : output;
            atExit = new AtExit(this::killAndDelete);
        }

        Reply run(Prompt prompt) throws IOException, ExecutionException {
            Path input = Files.writeString(folder.resolve("prompt.md"), prompt.text());
            Path schema = Files.writeString(folder.resolve("schema.json"), AnswerFormat.schema());
            List<JsonNode> events = execute(command.arguments(input, schema, answer, mcpServers(input)), input);
            TokenUsage tokens = events.stream()
                    .map(event -> TokenUsage.of(event.path("usage")))
                    .reduce(TokenUsage.NONE, TokenUsage::plus);
            return new Reply(read(answer), Reply.Ending.COMPLETE, tokens);
        }

        private List<String> mcpServers(Path input) throws IOException, ExecutionException {
            Optional<List<String>> listing = command.listingOfMcpServers();
            if (listing.isEmpty()) {
                return List.of();
            }
            execute(listing.get(), input);
            JsonNode servers = AnswerFormat.json(read(output));
            if (!servers.isArray()) {
                throw new NoReply(Reach.PERMANENT, "its MCP servers could not be listed, and so not turned off");
            }
            return Streams.stream(servers)
                    .map(server -> server.path("name").asText())
                    .toList();
        }

        /** Runs a command to its end, and returns the JSON objects that it printed, one a line. */
        private List<JsonNode> execute(List<String> words, Path input) throws IOException, ExecutionException {
            ProcessBuilder builder = new ProcessBuilder(words)
                    .directory(Files.createDirectories(folder.resolve("work")).toFile())
                    .redirectInput(input.toFile())
                    .redirectOutput(output.toFile())
                    .redirectError(errors.toFile());
            builder.environment().clear();
            builder.environment().putAll(command.environment());
            Process process = builder.start();
            processes.add(process.toHandle());
            int status = replyTimeout.await(process.onExit(), this::monitor).exitValue();
            monitor();
            List<JsonNode> events = read(output)
                    .lines()
                    .filter(line -> line.startsWith("{"))
                    .map(AnswerFormat::json)
                    .toList();
            if (status != 0) {
                throw new NoReply(
                        NOT_STARTED.contains(status) ? Reach.PERMANENT : Reach.TRANSIENT,
                        "it ended with status " + status,
                        lastErrorLine(events));
            }
            return events;
        }

        @Override
        public void close() {
            killAndDelete();
            atExit.cancel();
        }

        private String lastErrorLine(List<JsonNode> events) throws IOException {
            return Streams.findLast(Stream.concat(
                                    read(errors).lines(),
                                    events.stream()
                                            .map(event ->
                                                    event.at("/error/message").asText()))
                            .filter(line -> !line.isBlank()))
                    .orElse("");
        }

        private String read(Path file) throws IOException {
            return Files.isRegularFile(file) ? command.withoutKeys(new String(Files.readAllBytes(file), UTF_8)) : "";
        }

        private void monitor() {
            collectDescendants();
            if (Stream.of(output, errors, answer).anyMatch(file -> file.toFile().length() > Reply.MAX_BYTES)) {
                throw new NoReply(Reach.TRANSIENT, "it wrote more than " + FigureFormat.bytes(Reply.MAX_BYTES));
            }
        }

        private void collectDescendants() {
            processes.removeIf(process -> !process.isAlive());
            processes.addAll(
                    processes.stream().flatMap(ProcessHandle::descendants).toList());
        }

        private void killAndDelete() {
            collectDescendants();
            processes.forEach(ProcessHandle::destroyForcibly);
            FileUtils.deleteQuietly(folder.toFile());
        }
    }
}
