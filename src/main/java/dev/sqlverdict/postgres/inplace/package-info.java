/** Judges changes on a disposable database itself, inside a transaction that is never committed. */
@NullMarked
package dev.sqlverdict.postgres.inplace;

import org.jspecify.annotations.NullMarked;
