package dev.sqlverdict.verify;

import dev.sqlverdict.engine.Call;
import dev.sqlverdict.evidence.Comparison;

/** Searches generated databases for one on which a rewrite differs from its original. */
@FunctionalInterface
public interface Refuter {
    Comparison compare(Call original, Call rewritten);
}
