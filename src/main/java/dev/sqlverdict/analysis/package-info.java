/** Questions about a statement that are answered from its tree alone. */
@NullMarked
package dev.sqlverdict.analysis;

import org.jspecify.annotations.NullMarked;
