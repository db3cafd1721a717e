/** What was measured, and the verdicts made of it, as immutable values. */
@NullMarked
package dev.sqlverdict.evidence;

import org.jspecify.annotations.NullMarked;
