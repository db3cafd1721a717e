/** The command line: reads arguments, calls the API and shows the result. */
@NullMarked
package dev.sqlverdict.cli;

import org.jspecify.annotations.NullMarked;
