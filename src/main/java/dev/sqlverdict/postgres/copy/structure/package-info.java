/** Reads from a source's catalog the objects that a workload reaches, and how each is made. */
@NullMarked
package dev.sqlverdict.postgres.copy.structure;

import org.jspecify.annotations.NullMarked;
