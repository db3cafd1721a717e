/** Copies what a workload reaches from a source into a private server, so that it plans and answers alike. */
@NullMarked
package dev.sqlverdict.postgres.copy;

import org.jspecify.annotations.NullMarked;
