/** Proposes settings for one statement, and statistics for the planner. */
@NullMarked
package dev.sqlverdict.propose.setting;

import org.jspecify.annotations.NullMarked;
