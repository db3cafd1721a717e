/** Plans and times statements, and counts their VM steps. */
@NullMarked
package dev.sqlverdict.sqlite.run;

import org.jspecify.annotations.NullMarked;
