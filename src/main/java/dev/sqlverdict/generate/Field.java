package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;

/** A column of a table, or of any partition below it. */
public record Field(Name table, String column) {}
