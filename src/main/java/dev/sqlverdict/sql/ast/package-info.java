/** The immutable tree of a SQL statement, as parsed or with its names bound, and the types and keys of its results. */
@NullMarked
package dev.sqlverdict.sql.ast;

import org.jspecify.annotations.NullMarked;
