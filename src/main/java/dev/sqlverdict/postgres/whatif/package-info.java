/** Makes the planner see a sandbox as if it had more indexes or more rows. */
@NullMarked
package dev.sqlverdict.postgres.whatif;

import org.jspecify.annotations.NullMarked;
