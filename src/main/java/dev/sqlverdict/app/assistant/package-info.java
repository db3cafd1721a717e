/** Lets an AI assistant run tasks on the owner's sources, behind the privacy gate. */
@NullMarked
package dev.sqlverdict.app.assistant;

import org.jspecify.annotations.NullMarked;
