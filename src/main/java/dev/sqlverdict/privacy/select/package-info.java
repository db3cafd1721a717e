/** Answers an agent's own SELECT in a sandbox, without showing the sandbox's values. */
@NullMarked
package dev.sqlverdict.privacy.select;

import org.jspecify.annotations.NullMarked;
