package dev.sqlverdict.propose.agent;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.collect.Maps;
import dev.sqlverdict.failure.Failure;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes how to start an agent.
 *
 * @param template a shell command, in which {@code {prompt}}, {@code {schema}} and {@code {answer}} stand for files
 * @param environment the agent's whole environment
 */
public record AgentCommand(String name, String template, Map<String, String> environment) {
    /** All tools are off. With one, codex could bypass the privacy gate or leak the prompt to a search or an app. */
    private static final String CODEX = "codex exec --skip-git-repo-check --ephemeral --sandbox read-only"
            + " --disable shell_tool --disable view_image --disable apps --disable plugins -c web_search=disabled"
            + " -c agents.enabled=false -c \"$4\" --json --output-schema {schema} --output-last-message {answer} -";

    /** Codex cannot turn off all MCP servers and still keep the user's model, so each is turned off by name. */
    private static final String LIST_MCP_SERVERS = "codex mcp list --json --disable apps --disable plugins";

    /** A password may be in a variable of any name, so only these are passed on. */
    private static final String HARMLESS = "PATH|HOME|USER|LOGNAME|SHELL|TERM|TMPDIR|TZ|LANG|LC_\\w+|XDG_\\w+"
            + "|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(?i:(HTTPS?|ALL|NO)_PROXY)";

    private static final String FOR_CODEX = "CODEX_\\w+|OPENAI_\\w+";
    private static final Pattern SOURCE_VARIABLES = Pattern.compile("PG\\w*|DATABASE_URL");

    /**
     * Returns the user's command, or the one for codex.
     *
     * @param template null for codex
     * @param passed the names of further variables that the agent needs, such as its own key
     */
    public static AgentCommand of(@Nullable String template, List<String> passed, Map<String, String> environment) {
        for (String variable : passed) {
            if (SOURCE_VARIABLES.matcher(variable).matches()) {
                throw new Failure("an agent may not have " + variable + ", which leads to the source");
            } else if (!environment.containsKey(variable)) {
                throw new Failure("--agent-env takes the name of a variable that is set");
            }
        }
        if (template != null && template.isBlank()) {
            throw new Failure("--agent-command is empty");
        }
        Pattern allowed = Pattern.compile(template == null ? HARMLESS + "|" + FOR_CODEX : HARMLESS);
        return new AgentCommand(
                template == null ? "codex" : "agent",
                Objects.requireNonNullElse(template, CODEX),
                Map.copyOf(Maps.filterKeys(
                        environment, name -> allowed.matcher(name).matches() || passed.contains(name))));
    }

    /** The command that prints the agent's MCP servers as a JSON array, if they can be turned off. */
    Optional<List<String>> listingOfMcpServers() {
        return template.equals(CODEX) ? Optional.of(List.of("/bin/sh", "-c", LIST_MCP_SERVERS)) : Optional.empty();
    }

    /**
     * Returns the command's arguments. Paths and names reach the shell as parameters, never as code.
     *
     * @param mcpServers the names of the MCP servers to turn off
     */
    List<String> arguments(Path prompt, Path schema, Path answer, List<String> mcpServers) {
        // A JSON string is also a TOML key.
        String disabled = mcpServers.stream()
                .map(server -> TextNode.valueOf(server) + "={enabled=false}")
                .collect(joining(",", "mcp_servers={", "}"));
        String script = template.replace("{prompt}", "\"$1\"")
                .replace("{schema}", "\"$2\"")
                .replace("{answer}", "\"$3\"");
        return List.of(
                "/bin/sh", "-c", script, "sh", prompt.toString(), schema.toString(), answer.toString(), disabled);
    }

    /** Tells whether the agent writes its answer to a file, and not to standard output. */
    boolean writesAnswer() {
        return template.contains("{answer}");
    }

    /** Masks the value of each variable that may be secret, including a proxy address with a password. */
    String withoutKeys(String text) {
        String rest = text;
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            boolean secret =
                    !variable.getKey().matches(HARMLESS) || variable.getValue().contains("@");
            if (secret && variable.getValue().length() >= 8) {
                rest = rest.replace(variable.getValue(), "***");
            }
        }
        return rest;
    }

    /** Leaves out the environment, which may hold keys. */
    @Override
    public String toString() {
        return template;
    }
}
