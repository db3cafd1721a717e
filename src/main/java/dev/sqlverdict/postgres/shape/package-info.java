/** Reads a source's shape, and fills a sandbox with generated rows, for the synthetic and shaped rungs. */
@NullMarked
package dev.sqlverdict.postgres.shape;

import org.jspecify.annotations.NullMarked;
