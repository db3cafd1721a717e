/** Loads tiny generated datasets into the scratch database, and tries single rows against a new index. */
@NullMarked
package dev.sqlverdict.postgres.scratch;

import org.jspecify.annotations.NullMarked;
