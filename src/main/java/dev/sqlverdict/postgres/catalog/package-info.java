/** Reads PostgreSQL's catalog into immutable values. */
@NullMarked
package dev.sqlverdict.postgres.catalog;

import org.jspecify.annotations.NullMarked;
