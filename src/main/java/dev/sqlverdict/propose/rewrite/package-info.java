/** Proposes other texts for a query that return the same rows. */
@NullMarked
package dev.sqlverdict.propose.rewrite;

import org.jspecify.annotations.NullMarked;
