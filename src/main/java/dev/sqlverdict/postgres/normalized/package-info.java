/** Makes statements valid again whose constants were replaced by placeholders, by pg_stat_statements or by grouping. */
@NullMarked
package dev.sqlverdict.postgres.normalized;

import org.jspecify.annotations.NullMarked;
