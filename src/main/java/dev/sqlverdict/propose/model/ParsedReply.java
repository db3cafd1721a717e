package dev.sqlverdict.propose.model;

import dev.sqlverdict.privacy.Disclosure;
import java.util.List;

/** A model's reply after parsing. */
public sealed interface ParsedReply {
    /** Alternative proposals, as the model wrote them. An empty list means "no change". */
    record Ideas(List<Idea> ideas) implements ParsedReply {}

    /** Statements to judge together. */
    record Idea(List<String> sql, String why) {}

    /** A reply that cannot be used. If it is repairable, the model is told why and asked once more. */
    record Unusable(Disclosure why, boolean repairable) implements ParsedReply {}
}
