/** Looks for a row that a table accepts today and that a new index would reject. */
@NullMarked
package dev.sqlverdict.verify.writes;

import org.jspecify.annotations.NullMarked;
