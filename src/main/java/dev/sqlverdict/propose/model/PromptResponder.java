package dev.sqlverdict.propose.model;

/** Answers prompts, by calling a model's endpoint or by running an agent's program. */
@FunctionalInterface
public interface PromptResponder {
    /** Throws {@link NoReply} if no reply comes. */
    Reply ask(Prompt prompt);
}
