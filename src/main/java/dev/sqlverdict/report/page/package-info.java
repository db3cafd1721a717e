/** Computes what report.html draws: SQL differences, plans, chart axes and witness tables. */
@NullMarked
package dev.sqlverdict.report.page;

import org.jspecify.annotations.NullMarked;
