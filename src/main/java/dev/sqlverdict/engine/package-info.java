/** The small interfaces through which everything else reaches a database. */
@NullMarked
package dev.sqlverdict.engine;

import org.jspecify.annotations.NullMarked;
