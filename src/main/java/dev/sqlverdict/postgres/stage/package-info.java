/** Builds proposed changes in a sandbox, and hides or shows them through the system catalogs. */
@NullMarked
package dev.sqlverdict.postgres.stage;

import org.jspecify.annotations.NullMarked;
