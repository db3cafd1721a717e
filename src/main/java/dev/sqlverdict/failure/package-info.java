/** Defines the exception whose message is written for the user. */
@NullMarked
package dev.sqlverdict.failure;

import org.jspecify.annotations.NullMarked;
