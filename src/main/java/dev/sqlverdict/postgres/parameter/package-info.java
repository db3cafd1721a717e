/** Finds what a statement's placeholders are compared with, and reads rows to fill them from. */
@NullMarked
package dev.sqlverdict.postgres.parameter;

import org.jspecify.annotations.NullMarked;
