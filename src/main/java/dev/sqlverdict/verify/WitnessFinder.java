package dev.sqlverdict.verify;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.ResultComparison;

/** Searches generated databases for one on which a rewrite differs from its original. */
@FunctionalInterface
public interface WitnessFinder {
    ResultComparison compare(Call original, Call rewritten);
}
