/** Parses SQL text into a tree without a catalog, and prints a tree as SQL text. */
@NullMarked
package dev.sqlverdict.sql.parse;

import org.jspecify.annotations.NullMarked;
