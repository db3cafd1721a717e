package dev.sqlverdict.propose.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sqlverdict.testing.ScriptedModel;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerFormatTest {
    private static final String ANSWER = ScriptedModel.answer("SELECT '{}'");

    private static ParsedReply read(String text) {
        return AnswerFormat.read(new Reply(text, Reply.Ending.COMPLETE, TokenUsage.NONE));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "```json\n%s\n```",
                "Here {it} is: %s Good luck!",
                "<think>{\"proposals\": 1</think>%s",
                "{\"proposals\": []}\n%s"
            })
    void theAnswerIsFoundInWhatSurroundsIt(String surroundings) {
        assertThat(read(surroundings.replace("%s", ANSWER)))
                .isEqualTo(
                        new ParsedReply.Ideas(List.of(new ParsedReply.Idea(List.of("SELECT '{}'"), "It reads less."))));
    }

    @ParameterizedTest
    @ValueSource(strings = {AnswerFormat.NO_CHANGE, "No change.", "{\"why\": \"all is read\", \"proposals\": []}"})
    void noChangeIsAnAnswer(String text) {
        assertThat(read(text)).isEqualTo(new ParsedReply.Ideas(List.of()));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{}",
                "[]",
                "null",
                "{\"proposals\": null}",
                "{\"proposals\": [{\"sql\": [\";\", 1]}]}",
                "<think>{\"proposals\": []}"
            })
    void aWrongShapeIsNotTakenForNoChange(String text) {
        assertThat(read(text)).isInstanceOf(ParsedReply.Unusable.class);
    }

    @Test
    void onlyTheFirstThreeProposalsCount() {
        assertThat(read(ScriptedModel.answer("a", "b", "c", "d"))).isEqualTo(read(ScriptedModel.answer("a", "b", "c")));
    }

    @Test
    void noPartOfAnAnswerIsAnAnswer() {
        assertThat(IntStream.range(0, ANSWER.length()).mapToObj(length -> read(ANSWER.substring(0, length))))
                .hasOnlyElementsOfType(ParsedReply.Unusable.class);
    }
}
