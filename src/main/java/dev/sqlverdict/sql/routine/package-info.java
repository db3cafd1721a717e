/** Cuts the code of functions and procedures into statements for the parser, and follows its control flow and side effects. */
@NullMarked
package dev.sqlverdict.sql.routine;

import org.jspecify.annotations.NullMarked;
