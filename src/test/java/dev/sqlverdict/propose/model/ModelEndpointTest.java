package dev.sqlverdict.propose.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Strings;
import dev.sqlverdict.failure.Failure;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An endpoint is only a value, so nothing here is sent anywhere. */
class ModelEndpointTest {
    private static final Map<String, String> KEYS =
            Map.of("OPENAI_API_KEY", "openai", "ANTHROPIC_API_KEY", "anthropic\n", ModelEndpoint.KEY_VARIABLE, "own");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            gpt-x              |                                  | OPENAI    | https://api.openai.com/v1       | openai
            claude-x           |                                  | ANTHROPIC | https://api.anthropic.com/v1    | anthropic
            x                  | https://api.anthropic.com/v1/    | ANTHROPIC | https://api.anthropic.com/v1    | anthropic
            qwen:7b            | http://localhost:11434           | OPENAI    | http://localhost:11434/v1       | own
            claude-x           | https://router.test/api/v1       | OPENAI    | https://router.test/api/v1      | own
            anthropic:claude-x | https://router.test/claude       | ANTHROPIC | https://router.test/claude/v1   | own
            gpt-x              | http://api.openai.com/v1         | OPENAI    | http://api.openai.com/v1        | own
            gpt-x              | https://api.openai.com.test/v1   | OPENAI    | https://api.openai.com.test/v1  | own
            """)
    void aKeyGoesOnlyWhereItIsMeantFor(String model, String url, ModelEndpoint.Api api, String base, String key) {
        assertThat(ModelEndpoint.of(model, url, KEYS))
                .extracting(ModelEndpoint::api, ModelEndpoint::base, ModelEndpoint::key)
                .containsExactly(api, base, key);
    }

    @Test
    void oneKeyIsNotSentToTwoHosts() {
        List<ModelEndpoint> oneHost =
                endpoints(KEYS, "http://one.test:1", "http://one.test:2", "https://api.openai.com");
        List<ModelEndpoint> noKey = endpoints(Map.of(), "http://one.test", "http://two.test");
        List<ModelEndpoint> twoHosts = endpoints(KEYS, "http://one.test", "http://two.test");

        assertThatCode(() -> List.of(oneHost, noKey).forEach(ModelEndpoint::requireSeparateKeys))
                .doesNotThrowAnyException();
        assertThatThrownBy(() -> ModelEndpoint.requireSeparateKeys(twoHosts))
                .isInstanceOf(Failure.class)
                .hasMessageContaining("would go to one.test and two.test");
    }

    private static List<ModelEndpoint> endpoints(Map<String, String> environment, String... urls) {
        return Stream.of(urls)
                .map(url -> ModelEndpoint.of("m", url, environment))
                .toList();
    }

    @Test
    void theUsualKeyFollowsTheUsualVariableForTheAddress() {
        Map<String, String> environment =
                Map.of("OPENAI_API_KEY", "secret", "OPENAI_BASE_URL", "http://localhost:1/v1");

        assertThat(ModelEndpoint.of("m", null, environment).key()).isEqualTo("secret");
        assertThat(ModelEndpoint.of("m", null, environment).toString()).isEqualTo("m at localhost:1");
        assertThat(ModelEndpoint.of("m", "http://localhost:2/v1", environment).key())
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                        |         | set OPENAI_API_KEY
                                        | sec ret | a character that no key has
            localhost:11434             | secret  | must be an address
            http://me:secret@host.test  | secret  | must be an address
            http://host.test?key=secret | secret  | must be an address
            """)
    void aWrongSettingIsNamedWithoutTheKey(String url, String key, String words) {
        assertThatThrownBy(() -> ModelEndpoint.of("m", url, Map.of("OPENAI_API_KEY", Strings.nullToEmpty(key))))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(words)
                .hasMessageNotContaining("sec");
    }
}
