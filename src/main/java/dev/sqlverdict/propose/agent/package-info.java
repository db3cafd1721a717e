/** Runs a local coding agent for each prompt, without giving it the source's address or credentials. */
@NullMarked
package dev.sqlverdict.propose.agent;

import org.jspecify.annotations.NullMarked;
