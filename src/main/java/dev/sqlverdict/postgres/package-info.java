/** PostgreSQL as an engine: a source, and the copies made of it. */
@NullMarked
package dev.sqlverdict.postgres;

import org.jspecify.annotations.NullMarked;
