/** Loads tiny generated databases into an empty twin of a copy, and tries single rows against a new index. */
@NullMarked
package dev.sqlverdict.postgres.scratch;

import org.jspecify.annotations.NullMarked;
