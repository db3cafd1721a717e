/** The life cycle of a task: its folders, its rung, the ledger, and clean-up that outlasts a crash. */
@NullMarked
package dev.sqlverdict.sandbox;

import org.jspecify.annotations.NullMarked;
