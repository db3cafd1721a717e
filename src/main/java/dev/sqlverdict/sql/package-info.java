/** SQL syntax: tokens, statements, names and quoting. */
@NullMarked
package dev.sqlverdict.sql;

import org.jspecify.annotations.NullMarked;
