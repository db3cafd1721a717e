/** Gathers the evidence on a proposal, and gives the verdict. */
@NullMarked
package dev.sqlverdict.verify;

import org.jspecify.annotations.NullMarked;
