package dev.sqlverdict.propose.model;

import static dev.sqlverdict.testing.ScriptedModel.HANG;
import static dev.sqlverdict.testing.ScriptedModel.busy;
import static dev.sqlverdict.testing.ScriptedModel.json;
import static dev.sqlverdict.testing.ScriptedModel.says;
import static dev.sqlverdict.testing.ScriptedModel.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Stopwatch;
import dev.sqlverdict.privacy.Disclosure;
import dev.sqlverdict.testing.ScriptedModel;
import dev.sqlverdict.testing.ScriptedModel.Request;
import dev.sqlverdict.testing.ScriptedModel.Response;
import dev.sqlverdict.testing.ScriptedModel.Turn;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChatClientTest {
    private static final String KEY = "sk-marker-0123456789";
    private static final Prompt PROMPT = new Prompt(Disclosure.of("rules"), Disclosure.of("question"));

    private static ChatClient chat(String model, ScriptedModel server) {
        return chat(model, server, new ReplyTimeout(Duration.ofSeconds(15), () -> false));
    }

    private static ChatClient chat(String model, ScriptedModel server, ReplyTimeout replyTimeout) {
        return new ChatClient(
                ModelEndpoint.of(model, server.url(), Map.of(ModelEndpoint.KEY_VARIABLE, KEY)), 777, replyTimeout);
    }

    private static Turn message(List<?> content, String stopReason) {
        return status(
                200,
                json(Map.of(
                        "content",
                        content,
                        "stop_reason",
                        stopReason,
                        "usage",
                        Map.of("input_tokens", 30, "output_tokens", 20))));
    }

    @Test
    void speaksOpenAisApi() {
        try (ScriptedModel server = new ScriptedModel(says("hello"))) {
            assertThat(chat("qwen:7b", server).ask(PROMPT))
                    .isEqualTo(new Reply("hello", Reply.Ending.COMPLETE, new TokenUsage(1000, 200, 150)));

            Request request = server.requests().get(0);
            assertThat(request.path()).isEqualTo("/v1/chat/completions");
            assertThat(request.headers()).containsEntry("authorization", "Bearer " + KEY);
            assertThat(request.body().path("model").asText()).isEqualTo("qwen:7b");
            assertThat(request.body().path("max_tokens").asInt()).isEqualTo(777);
            assertThat(request.body().at("/response_format/json_schema/schema"))
                    .isEqualTo(AnswerFormat.json(AnswerFormat.schema()));
        }
    }

    @Test
    void speaksAnthropicsApi() {
        try (ScriptedModel server = new ScriptedModel(
                message(List.of(Map.of("type", "text", "text", "hello")), "end_turn"),
                message(List.of(Map.of("type", "thinking", "thinking", "hm", "signature", "s")), "max_tokens"),
                message(List.of(), "refusal"))) {
            ChatClient chat = chat("anthropic:claude-x", server);
            TokenUsage tokens = new TokenUsage(30, 20, 0);

            assertThat(List.of(chat.ask(PROMPT), chat.ask(PROMPT), chat.ask(PROMPT)))
                    .containsExactly(
                            new Reply("hello", Reply.Ending.COMPLETE, tokens),
                            new Reply("", Reply.Ending.CUT_OFF, tokens),
                            new Reply("", Reply.Ending.REFUSED, tokens));
            Request request = server.requests().get(0);
            assertThat(request.path()).isEqualTo("/v1/messages");
            assertThat(request.headers()).containsEntry("x-api-key", KEY).containsKey("anthropic-version");
            assertThat(request.body().path("model").asText()).isEqualTo("claude-x");
            assertThat(request.body().at("/output_config/format/schema"))
                    .isEqualTo(AnswerFormat.json(AnswerFormat.schema()));
        }
    }

    @Test
    void waitsAsLongAsARateLimitAsks() {
        try (ScriptedModel server =
                new ScriptedModel(busy(429, "1"), busy(529, "Sun, 06 Nov 1994 08:49:37 GMT"), says("hello"))) {
            Stopwatch clock = Stopwatch.createStarted();

            assertThat(chat("m", server).ask(PROMPT).text()).isEqualTo("hello");
            assertThat(clock.elapsed()).isGreaterThan(Duration.ofSeconds(1));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            429 | {"error": {"code": "insufficient_quota", "message": "pay"}} | PERMANENT   | HTTP 429: pay
            401 | {"error": {"message": "wrong key sk-marker***789"}}          | PERMANENT   | refusing the key
            404 | {"error": "no such model"}                                  | PERMANENT   | HTTP 404: no such model
            400 | {"error": {"message": "sk-marker-0123456789 is too long"}}  | THIS_PROMPT | HTTP 400: *** is too long
            400 | {"error": {"message": "\\u0073k-marker-0123456789 escaped"}} | THIS_PROMPT | HTTP 400: *** escaped
            200 | <html>a login page</html>                                   | TRANSIENT   | not in the API's format
            200 | {"choices": []}                                             | TRANSIENT   | not in the API's format
            """)
    void whatNoWaitCuresIsSentOnceAndNamedWithoutTheKey(int status, String body, NoReply.Reach reach, String words) {
        try (ScriptedModel server = new ScriptedModel(status(status, body))) {
            assertThatThrownBy(() -> chat("m", server).ask(PROMPT))
                    .isInstanceOfSatisfying(
                            NoReply.class,
                            failure -> assertThat(failure.reach()).isEqualTo(reach))
                    .hasMessageContaining(words)
                    .hasMessageNotContaining("sk-marker");
            assertThat(server.requests()).hasSize(1);
        }
    }

    @Test
    void aRedirectDoesNotTakeTheKeyElsewhere() {
        try (ScriptedModel other = new ScriptedModel(says("hello"));
                ScriptedModel server =
                        new ScriptedModel(request -> new Response(307, Map.of("Location", other.url()), ""))) {
            assertThatThrownBy(() -> chat("m", server).ask(PROMPT)).hasMessageContaining("HTTP 307");
            assertThat(other.requests()).isEmpty();
        }
    }

    @Test
    void aParameterThatTheEndpointObjectsToIsLeftOutFromThenOn() {
        try (ScriptedModel server = new ScriptedModel(request -> (request.body().has("max_tokens")
                        ? status(400, "{\"error\": {\"message\": \"Use 'max_completion_tokens' instead.\"}}")
                        : request.body().has("response_format")
                                ? status(400, "{\"error\": {\"message\": \"response_format is unavailable\"}}")
                                : says("hello"))
                .to(request))) {
            ChatClient chat = chat("m", server);

            assertThat(List.of(chat.ask(PROMPT).text(), chat.ask(PROMPT).text()))
                    .containsExactly("hello", "hello");
            assertThat(server.requests()).hasSize(4);
            assertThat(server.requests()
                            .get(3)
                            .body()
                            .path("max_completion_tokens")
                            .asInt())
                    .isEqualTo(777);
        }
    }

    @Test
    void noWaitOutlastsTheTask() {
        try (ScriptedModel server = new ScriptedModel(busy(429, "3600"), busy(429, "30"), HANG)) {
            assertThatThrownBy(() -> chat("m", server).ask(PROMPT)).hasMessageContaining("a wait of 3600 s");
            for (int requests : List.of(2, 3)) {
                ReplyTimeout replyTimeout = new ReplyTimeout(
                        Duration.ofHours(1), () -> server.requests().size() == requests);
                assertThatThrownBy(() -> chat("m", server, replyTimeout).ask(PROMPT))
                        .hasMessageContaining("time ran out");
            }
        }
    }

    @Test
    void anEndlessAnswerIsDropped() {
        try (ScriptedModel server = new ScriptedModel(status(200, " ".repeat(Reply.MAX_BYTES + 1)))) {
            assertThatThrownBy(() -> chat("m", server).ask(PROMPT)).hasMessageContaining("larger than");
        }
    }
}
