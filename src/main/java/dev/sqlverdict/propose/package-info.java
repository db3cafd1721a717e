/** Proposers: anything that makes proposals, none of it trusted. */
@NullMarked
package dev.sqlverdict.propose;

import org.jspecify.annotations.NullMarked;
