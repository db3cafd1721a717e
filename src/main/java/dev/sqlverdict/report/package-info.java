/** A finished task, and its forms as text, JSON and SQL scripts. */
@NullMarked
package dev.sqlverdict.report;

import org.jspecify.annotations.NullMarked;
