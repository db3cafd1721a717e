/** Runs, times and explains statements in a sandbox. */
@NullMarked
package dev.sqlverdict.postgres.run;

import org.jspecify.annotations.NullMarked;
