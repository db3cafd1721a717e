/** A source's structure and shape in one file, which stands in for the source. */
@NullMarked
package dev.sqlverdict.postgres.snapshot;

import org.jspecify.annotations.NullMarked;
