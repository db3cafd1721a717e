/** Immutable descriptions of a database's tables, constraints, indexes and statistics. */
@NullMarked
package dev.sqlverdict.catalog;

import org.jspecify.annotations.NullMarked;
