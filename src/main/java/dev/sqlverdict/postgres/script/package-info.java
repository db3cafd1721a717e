/** Loads a SQL file of schema and data into an empty database. */
@NullMarked
package dev.sqlverdict.postgres.script;

import org.jspecify.annotations.NullMarked;
