/** Runs the user's scripts: a file of schema and data in an empty database, or a migration in a sandbox. */
@NullMarked
package dev.sqlverdict.postgres.script;

import org.jspecify.annotations.NullMarked;
