/** Searches for a tiny generated database on which two statements differ. */
@NullMarked
package dev.sqlverdict.verify.witness;

import org.jspecify.annotations.NullMarked;
