package dev.sqlverdict.propose.model;

/** Answers prompts, by calling a model's endpoint or by running an agent's program. */
@FunctionalInterface
public interface Respondent {
    /** Throws {@link Unanswered} if no reply comes. */
    Reply ask(Prompt prompt);
}
