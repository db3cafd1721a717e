package dev.sqlverdict.propose.model;

import dev.sqlverdict.privacy.Disclosure;

/** Holds everything that a model or an agent is sent. Text from a source can enter only through the privacy gate. */
public record Prompt(Disclosure instructions, Disclosure question) {
    /** Joins both parts, for an agent that takes a single message. */
    public String text() {
        return instructions.text() + "\n\n" + question.text() + "\n";
    }
}
