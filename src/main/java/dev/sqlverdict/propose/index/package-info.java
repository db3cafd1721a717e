/** Proposes indexes by rule, from how a plan accesses its tables, for any engine. */
@NullMarked
package dev.sqlverdict.propose.index;

import org.jspecify.annotations.NullMarked;
