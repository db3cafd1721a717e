/** Benchmarks the rules, models and agents against each other on one workload in one sandbox. */
@NullMarked
package dev.sqlverdict.app.bench;

import org.jspecify.annotations.NullMarked;
