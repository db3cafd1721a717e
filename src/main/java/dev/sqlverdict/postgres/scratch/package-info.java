/** Loads tiny generated databases into an empty twin of a copy. */
@NullMarked
package dev.sqlverdict.postgres.scratch;

import org.jspecify.annotations.NullMarked;
