package dev.sqlverdict.propose.model;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/** Counts the tokens that a provider bills. The output includes the reasoning tokens. */
public record Tokens(long input, long output, long reasoning) {
    public static final Tokens NONE = new Tokens(0, 0, 0);

    /** Reads a {@code usage} object in the format of OpenAI, Anthropic or codex. */
    public static Tokens of(JsonNode usage) {
        return new Tokens(
                count(usage, "/prompt_tokens", "/input_tokens"),
                count(usage, "/completion_tokens", "/output_tokens"),
                count(
                        usage,
                        "/completion_tokens_details/reasoning_tokens",
                        "/output_tokens_details/thinking_tokens",
                        "/reasoning_output_tokens"));
    }

    /** Assumes four characters a token, so that the caps also work when the provider reports no usage. */
    static Tokens estimate(Prompt prompt, String reply) {
        return new Tokens(prompt.text().length() / 4, reply.length() / 4, 0);
    }

    public Tokens plus(Tokens other) {
        return new Tokens(input + other.input, output + other.output, reasoning + other.reasoning);
    }

    long total() {
        return input + output;
    }

    private static long count(JsonNode usage, String... spellings) {
        return Stream.of(spellings)
                .mapToLong(path -> Math.max(0, usage.at(path).asInt()))
                .max()
                .orElseThrow();
    }
}
