/** SQL as text: scripts, placeholders, names, quoting and what differs between dialects. */
@NullMarked
package dev.sqlverdict.sql;

import org.jspecify.annotations.NullMarked;
