/** Makes up rows that satisfy a schema's constraints and, on request, the conditions of a statement. */
@NullMarked
package dev.sqlverdict.generate;

import org.jspecify.annotations.NullMarked;
