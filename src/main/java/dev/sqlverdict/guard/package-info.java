/** The one policy for what a proposal may hold. Each engine adds only what its server must be asked. */
@NullMarked
package dev.sqlverdict.guard;

import org.jspecify.annotations.NullMarked;
