/** Named, weighted statements with sample values for their parameters. */
@NullMarked
package dev.sqlverdict.workload;

import org.jspecify.annotations.NullMarked;
