/** Resolves the names in a parsed tree to the catalog's tables, columns and functions. */
@NullMarked
package dev.sqlverdict.sql.bind;

import org.jspecify.annotations.NullMarked;
