/** Chooses values for a statement's parameters from the data in the sandbox. */
@NullMarked
package dev.sqlverdict.workload.parameter;

import org.jspecify.annotations.NullMarked;
