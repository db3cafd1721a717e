/** Lets a copy take writes that are rolled back, and tells what they check and what an index costs them. */
@NullMarked
package dev.sqlverdict.postgres.write;

import org.jspecify.annotations.NullMarked;
