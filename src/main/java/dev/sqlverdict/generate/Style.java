package dev.sqlverdict.generate;

/**
 * The character of one database.
 *
 * @param sharing how often a value repeats an earlier one, which makes ties, duplicates, groups and fan-out
 * @param nulls how often a value that may be NULL is
 */
public record Style(double sharing, double nulls) {}
