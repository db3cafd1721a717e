/** A private, disposable PostgreSQL server, and the binaries that run it. */
@NullMarked
package dev.sqlverdict.postgres.server;

import org.jspecify.annotations.NullMarked;
