/** Changes to judge together, as immutable values. */
@NullMarked
package dev.sqlverdict.proposal;

import org.jspecify.annotations.NullMarked;
