/** Decides what a proposal may hold, for all engines. Each engine adds only its own checks. */
@NullMarked
package dev.sqlverdict.guard;

import org.jspecify.annotations.NullMarked;
