/** Reads from PostgreSQL's plans how tables are accessed, and knows which indexes could serve them. */
@NullMarked
package dev.sqlverdict.postgres.access;

import org.jspecify.annotations.NullMarked;
