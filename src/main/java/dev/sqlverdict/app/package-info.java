/** The Java API and the wiring; the only place that names an engine. */
@NullMarked
package dev.sqlverdict.app;

import org.jspecify.annotations.NullMarked;
