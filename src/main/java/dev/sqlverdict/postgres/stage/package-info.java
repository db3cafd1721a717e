/** Builds proposed changes in a copy, and puts them in and out of force through the system catalogs. */
@NullMarked
package dev.sqlverdict.postgres.stage;

import org.jspecify.annotations.NullMarked;
