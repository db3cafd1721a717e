/** Reads a workload from what a PostgreSQL server recorded: its logs and pg_stat_statements. */
@NullMarked
package dev.sqlverdict.postgres.log;

import org.jspecify.annotations.NullMarked;
