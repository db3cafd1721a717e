/** The rewrite rules, one to a class, and the patterns that several of them look for. */
@NullMarked
package dev.sqlverdict.propose.rewrite.rule;

import org.jspecify.annotations.NullMarked;
