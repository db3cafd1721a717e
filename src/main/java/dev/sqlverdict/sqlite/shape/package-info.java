/** Reads a database's shape without its values, and fills a sandbox with rows of that shape. */
@NullMarked
package dev.sqlverdict.sqlite.shape;

import org.jspecify.annotations.NullMarked;
