/** The tuning loop, the choice of the best set, and the review of anyone's proposal. */
@NullMarked
package dev.sqlverdict.tune;

import org.jspecify.annotations.NullMarked;
