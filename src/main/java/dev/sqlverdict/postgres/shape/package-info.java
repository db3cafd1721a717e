/** The synthetic and shaped rungs: reads a source's shape, and fills a copy with generated rows. */
@NullMarked
package dev.sqlverdict.postgres.shape;

import org.jspecify.annotations.NullMarked;
