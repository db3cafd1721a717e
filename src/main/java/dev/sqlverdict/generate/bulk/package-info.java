/** Generates tables of any size from their shape, each value a function of a seed, its column and its row number. */
@NullMarked
package dev.sqlverdict.generate.bulk;

import org.jspecify.annotations.NullMarked;
