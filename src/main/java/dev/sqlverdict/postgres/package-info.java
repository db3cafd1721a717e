/** The PostgreSQL engine: its sources, and the sandboxes made from them. */
@NullMarked
package dev.sqlverdict.postgres;

import org.jspecify.annotations.NullMarked;
