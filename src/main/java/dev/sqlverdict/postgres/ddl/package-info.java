/** What a proposal may hold, and the DDL that makes its changes. */
@NullMarked
package dev.sqlverdict.postgres.ddl;

import org.jspecify.annotations.NullMarked;
