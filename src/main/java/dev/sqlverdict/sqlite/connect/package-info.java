/** Connects to the user's file, which is only read, and to sandboxes. */
@NullMarked
package dev.sqlverdict.sqlite.connect;

import org.jspecify.annotations.NullMarked;
