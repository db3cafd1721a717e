/** Cuts the code of functions and procedures into statements for the parser. */
@NullMarked
package dev.sqlverdict.sql.routine;

import org.jspecify.annotations.NullMarked;
