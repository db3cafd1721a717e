/** Checks proposed changes to a PostgreSQL database, and writes the DDL that makes them. */
@NullMarked
package dev.sqlverdict.postgres.ddl;

import org.jspecify.annotations.NullMarked;
