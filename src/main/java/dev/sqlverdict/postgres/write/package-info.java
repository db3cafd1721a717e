/** Cleans up after rolled-back writes, finds their foreign-key checks, and measures what an index costs them. */
@NullMarked
package dev.sqlverdict.postgres.write;

import org.jspecify.annotations.NullMarked;
