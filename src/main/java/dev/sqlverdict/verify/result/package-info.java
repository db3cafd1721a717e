/** Compares the results of two statements, in constant memory. */
@NullMarked
package dev.sqlverdict.verify.result;

import org.jspecify.annotations.NullMarked;
