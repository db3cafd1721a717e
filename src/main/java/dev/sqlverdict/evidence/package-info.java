/** Immutable values for the measurements, and for the verdicts that rest on them. */
@NullMarked
package dev.sqlverdict.evidence;

import org.jspecify.annotations.NullMarked;
