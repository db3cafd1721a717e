package dev.sqlverdict.propose.model;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ResponseFormat;
import dev.langchain4j.model.chat.request.ResponseFormatType;
import dev.langchain4j.model.chat.request.json.JsonRawSchema;
import dev.langchain4j.model.chat.request.json.JsonSchema;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.output.FinishReason;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/** Asks a model through OpenAI's Chat Completions API or Anthropic's Messages API. */
public final class ChatClient implements PromptResponder {
    private static final Pattern SCHEMA_ERROR = Pattern.compile("response_format|json_schema|output.(config|format)");

    private final ModelEndpoint endpoint;
    private final RetryingHttpClient client;
    private final int maxOutputTokens;
    /** OpenAI's reasoning models take only {@code max_completion_tokens}, and Ollama only {@code max_tokens}. */
    private boolean usesMaxCompletionTokens;

    private boolean withSchema = true;

    public ChatClient(ModelEndpoint endpoint, int maxOutputTokens, ReplyTimeout replyTimeout) {
        this.endpoint = endpoint;
        this.client = new RetryingHttpClient(endpoint, replyTimeout);
        this.maxOutputTokens = maxOutputTokens;
        this.usesMaxCompletionTokens = endpoint.isTheProvidersOwn();
    }

    /** If the endpoint rejects {@code max_tokens} or the JSON schema, retries without it and remembers that. */
    @Override
    public Reply ask(Prompt prompt) {
        try {
            return send(prompt);
        } catch (NoReply failure) {
            String objection = failure.reach() == NoReply.Reach.THIS_PROMPT ? failure.getMessage() : "";
            if (!usesMaxCompletionTokens && objection.contains("max_completion_tokens")) {
                usesMaxCompletionTokens = true;
            } else if (withSchema && SCHEMA_ERROR.matcher(objection).find()) {
                withSchema = false;
            } else {
                throw failure;
            }
            return ask(prompt);
        }
    }

    /** The tokens are read from the body, since langchain4j drops them with a refusal. */
    private Reply send(Prompt prompt) {
        AtomicReference<String> body = new AtomicReference<>("");
        ChatModel model = model(new LangChainTransport(
                request -> body.updateAndGet(none -> client.post(request.url(), request.headers(), request.body()))));
        String text = "";
        FinishReason reason;
        try {
            ChatResponse response = model.chat(
                    SystemMessage.from(prompt.instructions().text()),
                    UserMessage.from(prompt.question().text()));
            text = Strings.nullToEmpty(response.aiMessage().text());
            reason = response.finishReason();
        } catch (ContentFilteredException filtered) {
            reason = FinishReason.CONTENT_FILTER;
        } catch (NoReply failure) {
            throw failure;
        } catch (RuntimeException unreadable) {
            throw new NoReply(NoReply.Reach.TRANSIENT, "the endpoint's response was not in the API's format");
        }
        JsonNode raw = AnswerFormat.json(requireNonNull(body.get()));
        boolean refused = reason == FinishReason.CONTENT_FILTER
                || raw.path("stop_reason").asText().equals("refusal");
        Reply.Ending ending = reason == FinishReason.LENGTH ? Reply.Ending.CUT_OFF : Reply.Ending.COMPLETE;
        return new Reply(text, refused ? Reply.Ending.REFUSED : ending, TokenUsage.of(raw.path("usage")));
    }

    private ChatModel model(LangChainTransport transport) {
        ResponseFormat format = withSchema
                ? ResponseFormat.builder()
                        .type(ResponseFormatType.JSON)
                        .jsonSchema(JsonSchema.builder()
                                .name("answer")
                                .rootElement(JsonRawSchema.from(AnswerFormat.schema()))
                                .build())
                        .build()
                : null;
        return switch (endpoint.api()) {
            case OPENAI ->
                OpenAiChatModel.builder()
                        .httpClientBuilder(transport)
                        .baseUrl(endpoint.base())
                        .apiKey(endpoint.key())
                        .modelName(endpoint.model())
                        .maxTokens(usesMaxCompletionTokens ? null : maxOutputTokens)
                        .maxCompletionTokens(usesMaxCompletionTokens ? maxOutputTokens : null)
                        .responseFormat(format)
                        .strictJsonSchema(true)
                        .maxRetries(0)
                        .build();
            case ANTHROPIC ->
                AnthropicChatModel.builder()
                        .httpClientBuilder(transport)
                        .baseUrl(endpoint.base())
                        .apiKey(Objects.requireNonNullElse(endpoint.key(), "none"))
                        .modelName(endpoint.model())
                        .maxTokens(maxOutputTokens)
                        .responseFormat(format)
                        .maxRetries(0)
                        .build();
        };
    }
}
