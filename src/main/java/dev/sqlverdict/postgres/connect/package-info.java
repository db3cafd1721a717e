/** Connections to PostgreSQL servers. */
@NullMarked
package dev.sqlverdict.postgres.connect;

import org.jspecify.annotations.NullMarked;
