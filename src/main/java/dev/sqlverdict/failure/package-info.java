/** The one error that is meant for the user's eyes. */
@NullMarked
package dev.sqlverdict.failure;

import org.jspecify.annotations.NullMarked;
