package dev.sqlverdict.privacy;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import dev.sqlverdict.sql.Resource;
import java.util.Set;

/** Lists the words that belong to the engines, and so reveal nothing about a user. */
final class EngineVocabulary {
    /** The keywords that are never a name unless they are quoted or follow a dot. */
    static final Set<String> RESERVED = read("reserved.txt");

    /** Other keywords, and the names of built-in types, functions, operator classes and settings. */
    static final Set<String> WORDS = read("words.txt");

    /** The words with which the engines label plan nodes. */
    static final Set<String> PLAN_WORDS = read("plan-words.txt");

    private EngineVocabulary() {}

    private static Set<String> read(String resource) {
        return ImmutableSet.copyOf(Splitter.on(CharMatcher.whitespace())
                .omitEmptyStrings()
                .split(Resource.text(EngineVocabulary.class, resource)));
    }
}
