/** Cuts SQL text into tokens. Code that needs a statement's meaning asks its tree instead; see {@code sql.parse}. */
@NullMarked
package dev.sqlverdict.sql.lex;

import org.jspecify.annotations.NullMarked;
