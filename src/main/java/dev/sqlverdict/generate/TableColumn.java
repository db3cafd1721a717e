package dev.sqlverdict.generate;

import dev.sqlverdict.sql.Name;

/** A column of a table, or of any partition below it. */
public record TableColumn(Name table, String column) {}
