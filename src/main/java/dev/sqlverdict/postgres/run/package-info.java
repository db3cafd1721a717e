/** Runs, times and explains statements in a copy. */
@NullMarked
package dev.sqlverdict.postgres.run;

import org.jspecify.annotations.NullMarked;
